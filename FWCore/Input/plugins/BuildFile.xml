<library file="*.cc" name="FWCoreInputPlugins">
  <flags EDM_PLUGIN="1"/>
  <flags SEPTUM_UNITY="1"/>
</library>
