<use name="FWCore/Utilities"/>
<lib name="dl"/>
<export>
  <lib name="1"/>
</export>
