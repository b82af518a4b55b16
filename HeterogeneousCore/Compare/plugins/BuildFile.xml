<library name="HeterogeneousCoreComparePlugins" file="ColumnDump.cc">
  <use name="FWCore/EventFormat"/>
  <flags EDM_PLUGIN="1" CXXFLAGS="-O0" SEPTUM_NOT_FOR_RUN="1"/>
</library>
