<use name="FWCore/Engine"/>
<use name="FWCore/Framework"/>
<flags SEPTUM_UNITY="1"/>
<export>
  <lib name="1"/>
</export>
