<iftool name="rocm">
  <bin file="testRocmUtilities.cc" name="testRocmUtilities">
    <use name="catch2"/>
    <use name="HeterogeneousCore/ROCmUtilities"/>
  </bin>
</iftool>
