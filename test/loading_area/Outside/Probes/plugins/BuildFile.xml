<use name="FWCore/Framework"/>
<use name="HeterogeneousCore/ROCmServices"/>
<use name="HeterogeneousCore/ROCmUtilities"/>
<use name="Outside/Shared"/>
<library file="Probe.cc Launches.hip.cc" name="FirstProbe">
  <flags EDM_PLUGIN="1"/>
  <flags CPPDEFINES="PROBE=FirstProbe"/>
</library>
<library file="Probe.cc Launches.hip.cc" name="SecondProbe">
  <flags EDM_PLUGIN="1"/>
  <flags CPPDEFINES="PROBE=SecondProbe"/>
</library>
