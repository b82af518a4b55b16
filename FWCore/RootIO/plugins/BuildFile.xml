<iftool name="root">
  <use name="FWCore/RootIO"/>
  <library file="RootFile.cc TreeReader.cc NTupleReader.cc" name="FWCoreRootIOReaderPlugins">
    <flags EDM_PLUGIN="1"/>
    <flags SEPTUM_UNITY="1"/>
  </library>
  <library file="TFileServicePlugin.cc" name="FWCoreRootIOServicePlugins">
    <flags EDM_PLUGIN="1"/>
  </library>
</iftool>
