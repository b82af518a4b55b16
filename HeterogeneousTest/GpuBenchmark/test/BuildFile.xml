<iftool name="rocm">
  <library name="HeterogeneousTestGpuBenchmarkPlugins"
           file="*.cc *.hip.cc ../../../FWCore/Benchmark/test/Process.cc">
    <use name="FWCore/Benchmark"/>
    <use name="HeterogeneousCore/Device"/>
    <use name="HeterogeneousCore/ROCmUtilities"/>
    <use name="HeterogeneousTest/Clusters"/>
    <flags EDM_PLUGIN="1" SEPTUM_UNITY="1"/>
    <!-- Vectorized checks, so that they hide as little as possible. -->
    <flags CXXFLAGS="-O2 -ftree-vectorize"/>
  </library>
</iftool>
