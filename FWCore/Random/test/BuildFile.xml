<bin file="testRandomEngine.cc" name="testFWCoreRandomEngine">
  <use name="FWCore/Random"/>
  <use name="catch2"/>
</bin>
<!-- Names only the packages that a CMSSW user's BuildFile would. -->
<library file="RandomDrawer.cc" name="FWCoreRandomTestPlugins">
  <use name="FWCore/Framework"/>
  <use name="FWCore/ServiceRegistry"/>
  <use name="FWCore/Utilities"/>
  <iftool name="clhep">
    <use name="clhep"/>
    <flags CPPDEFINES="SEPTUM_HAS_CLHEP"/>
  </iftool>
  <flags EDM_PLUGIN="1"/>
</library>
