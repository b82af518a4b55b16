<bin name="testPortableCollections" file="alpaka/testCollections.dev.cc">
  <use name="catch2"/>
  <flags ALPAKA_BACKENDS="1" SEPTUM_EMULATE_GPU="1"/>
</bin>
