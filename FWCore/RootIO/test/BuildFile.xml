<iftool name="root">
  <library file="TestBooker.cc" name="FWCoreRootIOTestPlugins">
    <use name="CommonTools/UtilAlgos"/>
    <use name="FWCore/Framework"/>
    <flags EDM_PLUGIN="1"/>
  </library>
</iftool>
