<bin name="testLayouts" file="testLayouts.cc">
  <use name="catch2"/>
</bin>
<iftool name="eigen">
  <bin name="testLayoutsInKernels" file="testLayoutsInKernels.hip.cc">
    <use name="catch2"/>
    <use name="eigen"/>
  </bin>
</iftool>
