<use name="FWCore/ParameterSet"/>
<use name="FWCore/PluginManager"/>
<library name="FWCorePluginToolsTestModules" file="TestModules.cc">
  <use name="FWCore/Framework"/>
  <flags EDM_PLUGIN="1"/>
</library>
<library name="FWCorePluginToolsTestShapes" file="TestShapes.cc">
  <flags EDM_PLUGIN="1"/>
</library>
