<iftool name="rocm">
  <bin file="testDeviceAddition.hip.cc" name="testRocmDeviceAddition">
    <use name="catch2"/>
    <use name="HeterogeneousCore/ROCmUtilities"/>
    <use name="HeterogeneousTest/ROCmDevice"/>
  </bin>
  <test name="testROCmTestDeviceAdditionModule" command="cmsRun ${LOCALTOP}/src/HeterogeneousTest/ROCmDevice/test/testROCmTestDeviceAdditionModule.py"/>
</iftool>
