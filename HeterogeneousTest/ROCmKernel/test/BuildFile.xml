<iftool name="rocm">
  <bin file="testDeviceAdditionKernel.hip.cc" name="testRocmKernelAddition">
    <use name="catch2"/>
    <use name="HeterogeneousCore/ROCmUtilities"/>
    <use name="HeterogeneousTest/ROCmKernel"/>
  </bin>
  <test name="testROCmTestKernelAdditionModule" command="cmsRun ${LOCALTOP}/src/HeterogeneousTest/ROCmKernel/test/testROCmTestKernelAdditionModule.py"/>
</iftool>
