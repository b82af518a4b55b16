<use name="alpaka"/>
<use name="FWCore/Utilities"/>
