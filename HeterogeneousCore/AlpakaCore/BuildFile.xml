<use name="alpaka"/>
<use name="FWCore/Engine"/>
<use name="FWCore/Framework"/>
<use name="HeterogeneousCore/AlpakaInterface"/>
<use name="HeterogeneousCore/AlpakaServices"/>
<use name="HeterogeneousCore/Device" for="alpaka/cuda alpaka/rocm"/>
<flags ALPAKA_BACKENDS="1" SEPTUM_EMULATE_GPU="1"/>
<export>
  <lib name="1"/>
</export>
