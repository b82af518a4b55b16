<use name="boost"/>
<use name="json"/>
<use name="FWCore/Engine"/>
<use name="FWCore/Files"/>
<use name="FWCore/ServiceRegistry"/>
<flags SEPTUM_UNITY="1"/>
<export>
  <lib name="1"/>
</export>
