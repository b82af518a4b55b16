<iftool name="rocm">
  <use name="FWCore/CallLog"/>
  <use name="HeterogeneousTest/ROCmAdditionCheck"/>
  <use name="HeterogeneousTest/ROCmDevice"/>
  <library file="*.cc *.hip.cc" name="HeterogeneousTestROCmDevicePlugins">
    <flags EDM_PLUGIN="1"/>
  </library>
</iftool>
