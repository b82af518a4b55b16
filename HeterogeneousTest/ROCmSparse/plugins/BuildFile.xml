<iftool name="rocm">
  <use name="FWCore/Framework"/>
  <use name="FWCore/ParameterSet"/>
  <use name="FWCore/ServiceRegistry"/>
  <use name="HeterogeneousCore/ROCmServices"/>
  <library file="*.cc *.hip.cc" name="HeterogeneousTestROCmSparsePlugins">
    <flags EDM_PLUGIN="1"/>
    <!-- Its speed does not matter, and every first build waits for it. -->
    <flags CXXFLAGS="-O1"/>
  </library>
</iftool>
