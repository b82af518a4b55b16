<use name="rocm"/>
<use name="HeterogeneousCore/ROCmUtilities"/>
<export>
  <lib name="1"/>
</export>
