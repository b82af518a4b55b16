<library name="HeterogeneousCoreAlpakaCoreTestPlugins" file="alpaka/Modules.dev.cc">
  <flags ALPAKA_BACKENDS="1" SEPTUM_EMULATE_GPU="1" EDM_PLUGIN="1" CXXFLAGS="-O0"/>
</library>
