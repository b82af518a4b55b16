<library name="HeterogeneousCoreHistogramsTestPlugins" file="KernelFillers.hip.cc">
  <use name="HeterogeneousCore/Device"/>
  <flags EDM_PLUGIN="1"/>
</library>
