<library name="HeterogeneousTestKernelBenchmarkPlugins" file="CpuKernels.hip.cc">
  <use name="FWCore/Benchmark"/>
  <use name="HeterogeneousTest/ROCmDevice"/>
  <use name="tbb"/>
  <flags EDM_PLUGIN="1"/>
  <!-- As a user's kernels are built. -->
  <flags CXXFLAGS="-O2"/>
</library>
