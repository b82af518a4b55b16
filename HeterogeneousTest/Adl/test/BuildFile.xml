<library name="HeterogeneousTestAdlBenchmark" file="AdlBenchmark.cc">
  <use name="FWCore/Benchmark"/>
  <flags EDM_PLUGIN="1"/>
</library>
<iftool name="root">
  <bin name="septumAdlPeer" file="septumAdlPeer.cc PeerQueries.cc PeerFiles.cc">
    <use name="HeterogeneousCore/Analysis"/>
    <use name="root"/>
    <flags NO_TESTRUN="1"/>
    <flags SEPTUM_UNITY="1"/>
    <!-- As Septum's kernels are built for the CPU. -->
    <flags CXXFLAGS="-O3 -fno-math-errno -g0"/>
  </bin>
</iftool>
