<use name="HeterogeneousCore/Device" for="alpaka/cuda alpaka/rocm"/>
<flags ALPAKA_BACKENDS="!serial" SEPTUM_EMULATE_GPU="1"/>
<export>
  <lib name="1"/>
</export>
