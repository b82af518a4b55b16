<library file="*.cc" name="FWCoreOutputPlugins">
  <flags EDM_PLUGIN="1"/>
  <flags SEPTUM_UNITY="1"/>
</library>
