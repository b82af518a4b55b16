<use name="rocm"/>
<use name="FWCore/Histograms"/>
<use name="HeterogeneousCore/Device"/>
<use name="HeterogeneousCore/ROCmUtilities"/>
<export>
  <lib name="1"/>
</export>
