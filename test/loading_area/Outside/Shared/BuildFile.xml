<use name="rocm"/>
<use name="HeterogeneousTest/ROCmDevice"/>
<export>
  <lib name="1"/>
</export>
