<library name="FWCoreTestObjectsPlugins" file="IntProducer.cc">
  <flags EDM_PLUGIN="1" CXXFLAGS="-O0"/>
</library>
