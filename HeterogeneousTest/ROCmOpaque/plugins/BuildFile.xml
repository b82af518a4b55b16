<iftool name="rocm">
  <use name="FWCore/Framework"/>
  <use name="FWCore/ParameterSet"/>
  <use name="FWCore/ServiceRegistry"/>
  <use name="HeterogeneousCore/ROCmServices"/>
  <use name="HeterogeneousCore/ROCmUtilities"/>
  <use name="HeterogeneousTest/ROCmOpaque"/>
  <library file="*.cc" name="HeterogeneousTestROCmOpaquePlugins">
    <flags EDM_PLUGIN="1"/>
  </library>
</iftool>
