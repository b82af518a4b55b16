<iftool name="rocm">
  <bin file="testDeviceAdditionWrapper.cc" name="testRocmWrapperAddition">
    <use name="catch2"/>
    <use name="HeterogeneousCore/ROCmUtilities"/>
    <use name="HeterogeneousTest/ROCmWrapper"/>
  </bin>
  <test name="testROCmTestWrapperAdditionModule" command="cmsRun ${LOCALTOP}/src/HeterogeneousTest/ROCmWrapper/test/testROCmTestWrapperAdditionModule.py"/>
</iftool>
