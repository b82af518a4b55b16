<iftool name="root">
  <use name="FWCore/RootIO"/>
  <library file="RootFile.cc Decompress.cc TreeReader.cc LeafReaders.cc Basket.cc NTupleReader.cc NTuplePages.cc
                 EntryCounts.cc ListWithText.cc TreeRecord.cc TreeStorage.cc"
           name="FWCoreRootIOReaderPlugins">
    <iftool name="libdeflate">
      <use name="libdeflate"/>
      <flags CXXFLAGS="-DSEPTUM_HAS_LIBDEFLATE"/>
    </iftool>
    <iftool name="xz">
      <use name="xz"/>
      <flags CXXFLAGS="-DSEPTUM_HAS_LZMA"/>
    </iftool>
    <iftool name="zlib">
      <use name="zlib"/>
      <flags CXXFLAGS="-DSEPTUM_HAS_ZLIB"/>
    </iftool>
    <!-- For loops over whole columns, which -O2 does not vectorise. -->
    <flags CXXFLAGS="-fvect-cost-model=dynamic"/>
    <flags EDM_PLUGIN="1"/>
    <flags SEPTUM_UNITY="1"/>
  </library>
  <library file="NewRootFile.cc NTupleWriter.cc TreeWriter.cc WholeBaskets.cc" name="FWCoreRootIOWriterPlugins">
    <flags CXXFLAGS="-fvect-cost-model=dynamic"/>
    <flags EDM_PLUGIN="1"/>
    <flags SEPTUM_UNITY="1"/>
  </library>
  <library file="TFileServicePlugin.cc" name="FWCoreRootIOServicePlugins">
    <use name="FWCore/Histograms"/>
    <flags EDM_PLUGIN="1"/>
  </library>
</iftool>
