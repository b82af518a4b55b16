<use name="FWCore/Scheduler"/>
<use name="FWCore/Sharding"/>
