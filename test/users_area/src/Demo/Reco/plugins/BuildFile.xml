<use name="FWCore/Framework"/>
<use name="FWCore/PluginManager"/>
<use name="FWCore/ParameterSet"/>
<use name="Demo/Formats"/>
<flags EDM_PLUGIN="1"/>
