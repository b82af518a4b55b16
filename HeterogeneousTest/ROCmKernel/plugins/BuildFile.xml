<iftool name="rocm">
  <use name="FWCore/CallLog"/>
  <use name="HeterogeneousTest/ROCmAdditionCheck"/>
  <use name="HeterogeneousTest/ROCmKernel"/>
  <library file="*.cc *.hip.cc" name="HeterogeneousTestROCmKernelPlugins">
    <flags EDM_PLUGIN="1"/>
  </library>
</iftool>
