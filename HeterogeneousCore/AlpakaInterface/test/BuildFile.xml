<bin file="alpaka/testHost.cc alpaka/testKernels.dev.cc alpaka/testAlgorithms.dev.cc" name="testAlpakaInterface">
  <use name="catch2"/>
  <flags ALPAKA_BACKENDS="1" SEPTUM_EMULATE_GPU="1"/>
</bin>
<!-- In this mode the emulated GPU does its work as late as it may, and memory starts poisoned. -->
<test name="testAlpakaLateWork" command="SEPTUM_CPU_CHECK=1 SEPTUM_CPU_WARP_SIZE=64 testAlpakaInterfaceROCmAsync">
  <flags ALPAKA_BACKENDS="rocm" SEPTUM_EMULATE_GPU="1" SEPTUM_BACKENDS="cpu"/>
</test>
<!-- A process of its own, since the device is lost. AMD's runtime would abort. -->
<test name="testAlpakaFault" command="testAlpakaInterface${SCRAM_ALPAKA_BACKEND} '[fault]'">
  <flags ALPAKA_BACKENDS="cuda rocm" SEPTUM_EMULATE_GPU="1" SEPTUM_BACKENDS="cpu,cuda"/>
</test>
