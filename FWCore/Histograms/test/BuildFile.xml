<library name="FWCoreHistogramsTestPlugins" file="HostFillers.cc">
  <use name="FWCore/Table"/>
  <flags CXXFLAGS="-O0"/>
  <flags EDM_PLUGIN="1"/>
</library>
<bin name="testBinFinder" file="testBinFinder.cc">
  <use name="catch2"/>
</bin>
