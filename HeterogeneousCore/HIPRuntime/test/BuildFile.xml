<use name="rocm"/>
<bin name="testHIPRuntime" file="testRuntime.hip.cc testLaunch.hip.cc">
  <use name="catch2"/>
</bin>
<!-- Optimized, since the compiler's freedom around barriers and shared memory is part of what it tests. -->
<bin name="testHIPLanguage" file="testLanguage.hip.cc testPrograms.hip.cc testLockstep.hip testNumbers.cu">
  <use name="catch2"/>
  <use name="FWCore/Random" source_only="true"/>
  <flags CXXFLAGS="-O2"/>
</bin>
<!-- Not optimized, so that the linker has to choose among the copies of inline functions. -->
<bin name="testHIPPasses" file="passesOnHost.cc testPasses.hip.cc passesElsewhere.hip.cc">
  <use name="catch2"/>
</bin>
<iftool name="eigen">
  <bin name="testHIPEigen" file="testEigen.hip.cc">
    <use name="catch2"/>
    <use name="eigen"/>
  </bin>
</iftool>
<iftool name="hipcub">
  <bin name="testHIPCub" file="testCubGroups.hip.cc testCubDevice.hip.cc">
    <use name="catch2"/>
    <use name="hipcub"/>
  </bin>
  <!-- The rarer functions take long to compile for a GPU, where they would test only its vendor. -->
  <bin name="testHIPCubRarer" file="testCubRarer.hip.cc">
    <use name="catch2"/>
    <use name="hipcub"/>
    <flags SEPTUM_BACKENDS="cpu"/>
  </bin>
</iftool>
<iftool name="rocthrust">
  <bin name="testHIPThrustRarer" file="testThrustRarer.hip.cc">
    <use name="catch2"/>
    <use name="rocthrust"/>
    <flags SEPTUM_BACKENDS="cpu"/>
  </bin>
  <bin name="testHIPThrust" file="testThrust.hip.cc">
    <use name="catch2"/>
    <use name="rocthrust"/>
  </bin>
</iftool>
<library name="HeterogeneousCoreHIPRuntimeTestPlugins" file="GridThreads.hip.cc">
  <use name="FWCore/Framework"/>
  <flags EDM_PLUGIN="1" SEPTUM_BACKENDS="cpu"/>
</library>
<bin name="hipCpuScenarios" file="cpuScenarios.hip.cc">
  <flags NO_TESTRUN="1" SEPTUM_BACKENDS="cpu"/>
</bin>
