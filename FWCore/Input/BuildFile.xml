<use name="FWCore/MessageLogger"/>
<use name="FWCore/PluginManager"/>
<use name="FWCore/Utilities"/>
<export>
  <lib name="1"/>
</export>
