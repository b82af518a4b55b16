<use name="alpaka"/>
<use name="FWCore/Framework" source_only="true"/>
<use name="FWCore/Utilities"/>
