<bin name="testTable" file="testTable.cc">
  <use name="catch2"/>
</bin>
<library name="FWCoreTableTestPlugins" file="VertexCopier.cc">
  <use name="FWCore/Framework"/>
  <flags CXXFLAGS="-O0"/>
  <flags EDM_PLUGIN="1"/>
</library>
