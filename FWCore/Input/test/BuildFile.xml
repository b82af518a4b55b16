<library file="ColumnPrinter.cc" name="FWCoreInputTestPlugins">
  <use name="FWCore/Framework"/>
  <use name="FWCore/Table"/>
  <flags CXXFLAGS="-O0"/>
  <flags EDM_PLUGIN="1"/>
</library>
<library file="PtFirst.cc" name="FWCoreInputTestPtFirstPlugins">
  <use name="FWCore/Framework"/>
  <use name="FWCore/Table"/>
  <flags CXXFLAGS="-O0"/>
  <flags EDM_PLUGIN="1"/>
</library>
<library file="EtaFirst.cc" name="FWCoreInputTestEtaFirstPlugins">
  <use name="FWCore/Framework"/>
  <use name="FWCore/Table"/>
  <flags CXXFLAGS="-O0"/>
  <flags EDM_PLUGIN="1"/>
</library>
<bin name="testEventReader" file="testEventReader.cc">
  <use name="catch2"/>
</bin>
