<library name="HeterogeneousCorePythonModulesTestPlugins" file="Kernels.hip.cc">
  <use name="HeterogeneousCore/Device"/>
  <flags CXXFLAGS="-O0"/>
  <flags EDM_PLUGIN="1"/>
</library>
