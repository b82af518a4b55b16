<iftool name="rocm">
  <use name="HeterogeneousTest/ROCmAdditionCheck"/>
  <use name="HeterogeneousTest/ROCmWrapper"/>
  <library file="*.cc" name="HeterogeneousTestROCmWrapperPlugins">
    <flags EDM_PLUGIN="1"/>
  </library>
</iftool>
