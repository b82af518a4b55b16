<iftool name="rocm">
  <use name="HeterogeneousTest/ROCmAdditionCheck"/>
  <use name="HeterogeneousTest/ROCmOpaque"/>
  <library file="*.cc" name="HeterogeneousTestROCmOpaquePlugins">
    <flags EDM_PLUGIN="1"/>
  </library>
</iftool>
