<use name="rocm"/>
<use name="FWCore/Engine"/>
<use name="FWCore/Framework"/>
<use name="FWCore/Table"/>
<use name="HeterogeneousCore/ROCmUtilities"/>
<flags SEPTUM_UNITY="1"/>
<!-- For loops over all events of a batch, which -O2 does not vectorise. -->
<flags CXXFLAGS="-ftree-vectorize"/>
<export>
  <lib name="1"/>
</export>
