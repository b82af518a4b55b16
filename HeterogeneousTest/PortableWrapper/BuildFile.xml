<use name="HeterogeneousTest/PortableKernel"/>
<flags ALPAKA_BACKENDS="1"/>
<export>
  <lib name="1"/>
</export>
