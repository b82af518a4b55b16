<library name="HeterogeneousCoreDeviceTestPlugins" file="HostModules.cc DeviceModules.hip.cc">
  <flags CXXFLAGS="-O0"/>
  <flags EDM_PLUGIN="1"/>
</library>
<bin name="testDeviceModuleAlone" file="testDeviceModuleAlone.cc">
  <use name="FWCore/TestProcessor"/>
</bin>
