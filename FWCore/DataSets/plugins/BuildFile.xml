<library file="*.cc" name="FWCoreDataSetsPlugins">
  <flags EDM_PLUGIN="1"/>
  <flags SEPTUM_UNITY="1"/>
</library>
