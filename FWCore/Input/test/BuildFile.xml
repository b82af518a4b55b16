<library file="ColumnPrinter.cc" name="FWCoreInputTestPlugins">
  <use name="FWCore/Framework"/>
  <flags CXXFLAGS="-O0"/>
  <flags EDM_PLUGIN="1"/>
</library>
