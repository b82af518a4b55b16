<use name="FWCore/Engine"/>
<use name="FWCore/Files"/>
<use name="FWCore/MessageLogger"/>
<use name="FWCore/ServiceRegistry"/>
<use name="FWCore/Table"/>
<flags SEPTUM_UNITY="1"/>
<export>
  <lib name="1"/>
</export>
