<iftool name="rocm">
  <use name="FWCore/CallLog"/>
  <use name="FWCore/Framework"/>
  <use name="FWCore/ParameterSet"/>
  <use name="FWCore/ServiceRegistry"/>
  <use name="HeterogeneousCore/ROCmServices"/>
  <use name="HeterogeneousCore/ROCmUtilities"/>
  <use name="HeterogeneousTest/ROCmDevice"/>
  <library file="*.cc *.hip.cc" name="HeterogeneousTestROCmDevicePlugins">
    <flags EDM_PLUGIN="1"/>
  </library>
</iftool>
