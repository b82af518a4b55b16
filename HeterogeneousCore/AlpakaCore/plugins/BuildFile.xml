<library name="HeterogeneousCoreAlpakaCorePlugins" file="*.cc">
  <flags EDM_PLUGIN="1"/>
</library>
<library name="HeterogeneousCoreAlpakaCorePortablePlugins" file="alpaka/*.cc">
  <flags ALPAKA_BACKENDS="1" EDM_PLUGIN="1"/>
</library>
