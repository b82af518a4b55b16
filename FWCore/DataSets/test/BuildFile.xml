<library name="FWCoreDataSetsTestPlugins" file="DataSetModules.cc">
  <use name="FWCore/Histograms"/>
  <use name="FWCore/Random"/>
  <use name="json"/>
  <flags CXXFLAGS="-O0"/>
  <flags EDM_PLUGIN="1"/>
</library>
