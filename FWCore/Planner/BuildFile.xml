<use name="FWCore/Engine"/>
<use name="FWCore/Framework"/>
<use name="FWCore/RuntimeTables"/>
<flags SEPTUM_UNITY="1"/>
<export>
  <lib name="1"/>
</export>
