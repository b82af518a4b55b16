<use name="FWCore/Files"/>
<use name="FWCore/Scheduler"/>
<use name="FWCore/Sharding"/>
