<iftool name="rocm">
  <use name="HeterogeneousCore/ROCmServices"/>
</iftool>
