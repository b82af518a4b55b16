<library file="*.cc" name="FWCorePythonModulesPlugins">
  <flags EDM_PLUGIN="1"/>
</library>
