<iftool name="rocm">
  <use name="rocm"/>
  <use name="FWCore/MessageLogger"/>
  <use name="FWCore/ParameterSet"/>
  <use name="FWCore/ServiceRegistry"/>
  <use name="HeterogeneousCore/ROCmServices"/>
  <use name="HeterogeneousCore/ROCmUtilities"/>
  <library file="*.cc" name="HeterogeneousCoreROCmServicesPlugins">
    <flags EDM_PLUGIN="1"/>
  </library>
</iftool>
