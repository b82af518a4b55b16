<library name="HeterogeneousTestRealDataBenchmark" file="RealDataBenchmark.cc">
  <use name="FWCore/Benchmark"/>
  <flags EDM_PLUGIN="1"/>
</library>

<!-- The modules are optimised as a user's are. Those for the host stay apart, so that their jobs start no GPU. -->
<library name="HeterogeneousTestRealDataHostPlugins" file="HostProducers.cc Consumers.cc">
  <use name="FWCore/Framework"/>
  <use name="FWCore/Table"/>
  <flags EDM_PLUGIN="1"/>
  <flags CXXFLAGS="-O2"/>
</library>
<iftool name="rocm">
  <library name="HeterogeneousTestRealDataDevicePlugins" file="DeviceProducer.hip.cc">
    <use name="HeterogeneousCore/Device"/>
    <flags EDM_PLUGIN="1"/>
    <flags CXXFLAGS="-O2"/>
  </library>
</iftool>
