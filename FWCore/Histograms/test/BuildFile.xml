<library name="FWCoreHistogramsTestPlugins" file="HostFillers.cc">
  <use name="FWCore/Table"/>
  <flags CXXFLAGS="-O0"/>
  <flags EDM_PLUGIN="1"/>
</library>
