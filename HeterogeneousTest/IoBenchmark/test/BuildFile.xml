<iftool name="root">
  <bin name="septumIoPeer" file="septumIoPeer.cc MuonFiles.cc">
    <use name="HeterogeneousCore/Analysis"/>
    <use name="root"/>
    <flags NO_TESTRUN="1"/>
    <flags SEPTUM_UNITY="1"/>
    <!-- As a user's analysis is built. -->
    <flags CXXFLAGS="-O2 -g0"/>
  </bin>
  <library name="HeterogeneousTestIoBenchmarkPlugins" file="IoBenchmark.cc">
    <use name="FWCore/Benchmark"/>
    <use name="FWCore/Framework"/>
    <flags EDM_PLUGIN="1"/>
    <flags CXXFLAGS="-O2"/>
  </library>
</iftool>
