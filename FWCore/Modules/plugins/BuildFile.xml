<use name="FWCore/Engine"/>
<use name="FWCore/Framework"/>
<library name="FWCoreModulesPlugins" file="*.cc">
  <flags EDM_PLUGIN="1"/>
  <flags SEPTUM_UNITY="1"/>
</library>
