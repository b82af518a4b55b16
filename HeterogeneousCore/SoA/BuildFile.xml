<!-- Headers only. -->
<use name="FWCore/Table"/>
