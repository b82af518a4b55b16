<use name="FWCore/Utilities"/>
<export>
  <lib name="1"/>
</export>
