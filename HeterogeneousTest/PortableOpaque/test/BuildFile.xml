<bin file="alpaka/testLayers.dev.cc" name="testPortableLayers">
  <use name="catch2"/>
  <flags ALPAKA_BACKENDS="1"/>
</bin>
<library file="alpaka/addOnSerial.cc" name="PortableAddition">
  <flags ALPAKA_BACKENDS="serial"/>
</library>
