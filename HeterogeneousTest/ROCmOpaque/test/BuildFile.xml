<iftool name="rocm">
  <bin file="testDeviceAdditionOpaque.cc" name="testRocmOpaqueAddition">
    <use name="catch2"/>
    <use name="HeterogeneousCore/ROCmUtilities"/>
    <use name="HeterogeneousTest/ROCmOpaque"/>
  </bin>
  <library file="AdditionBenchmark.cc" name="HeterogeneousTestROCmOpaqueBenchmarks">
    <use name="FWCore/Benchmark"/>
    <use name="HeterogeneousCore/ROCmUtilities"/>
    <flags EDM_PLUGIN="1"/>
  </library>
  <test name="testROCmTestOpaqueAdditionModule" command="cmsRun ${LOCALTOP}/src/HeterogeneousTest/ROCmOpaque/test/testROCmTestOpaqueAdditionModule.py"/>
  <test name="testROCmTestAdditionModules" command="cmsRun ${LOCALTOP}/src/HeterogeneousTest/ROCmOpaque/test/testROCmTestAdditionModules.py"/>
</iftool>
