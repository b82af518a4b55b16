<!-- Headers only. -->
<use name="FWCore/Utilities"/>
