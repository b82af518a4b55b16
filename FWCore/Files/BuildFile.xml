<use name="FWCore/Utilities"/>
<flags SEPTUM_UNITY="1"/>
<export>
  <lib name="1"/>
</export>
