<use name="FWCore/ServiceRegistry"/>
<use name="HeterogeneousCore/AlpakaInterface"/>
