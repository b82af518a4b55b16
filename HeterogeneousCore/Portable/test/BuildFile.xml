<bin name="testPortableCollections" file="alpaka/testCollections.dev.cc">
  <use name="catch2"/>
  <flags ALPAKA_BACKENDS="1" SEPTUM_EMULATE_GPU="1"/>
</bin>
<!-- A process of its own, since the device is lost. AMD's runtime and the emulated GPU would abort. -->
<test name="testPortableFault" command="testPortableCollections${SCRAM_ALPAKA_BACKEND} '[fault]'">
  <flags ALPAKA_BACKENDS="serial cuda"/>
</test>
<library name="HeterogeneousCorePortableTestPlugins" file="HostModules.cc">
  <iftool name="eigen">
    <use name="eigen"/>
    <flags CPPDEFINES="WITH_EIGEN"/>
  </iftool>
  <flags CXXFLAGS="-O0"/>
  <flags EDM_PLUGIN="1"/>
</library>
<library name="HeterogeneousCorePortableTestDevicePlugins" file="HitSelector.hip.cc">
  <use name="HeterogeneousCore/Device"/>
  <flags CXXFLAGS="-O0"/>
  <flags EDM_PLUGIN="1"/>
</library>
<library name="HeterogeneousCorePortableTestAlpakaPlugins" file="alpaka/HitDoubler.dev.cc">
  <use name="HeterogeneousCore/AlpakaCore"/>
  <flags ALPAKA_BACKENDS="1" SEPTUM_EMULATE_GPU="1" CXXFLAGS="-O0"/>
  <flags EDM_PLUGIN="1"/>
</library>
