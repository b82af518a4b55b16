<iftool name="rocm">
  <bin file="exampleCsrmv.cc" name="example-csrmv"/>
</iftool>
