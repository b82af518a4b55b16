<use name="FWCore/Framework"/>
<use name="FWCore/ParameterSet"/>

<iftool name="rocm">
  <library file="DeviceModules.hip.cc" name="HeterogeneousTestClustersPlugins">
    <use name="HeterogeneousCore/Device"/>
    <flags EDM_PLUGIN="1"/>
  </library>
</iftool>

<library file="HostModules.cc" name="HeterogeneousTestClustersHostPlugins">
  <flags EDM_PLUGIN="1"/>
</library>
