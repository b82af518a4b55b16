<iftool name="rocm">
  <use name="HeterogeneousCore/ROCmUtilities"/>
  <bin file="rocmIsEnabled.cc" name="rocmIsEnabled"/>
  <bin file="rocmComputeCapabilities.cc" name="rocmComputeCapabilities"/>
</iftool>
