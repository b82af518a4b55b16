<!-- Headers only. -->
<use name="FWCore/Framework"/>
<use name="HeterogeneousCore/AlpakaInterface"/>
<use name="HeterogeneousCore/SoA"/>
