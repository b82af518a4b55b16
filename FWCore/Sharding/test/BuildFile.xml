<library name="FWCoreShardingTestPlugins" file="ShardModules.cc MergeModules.cc">
  <use name="FWCore/Framework"/>
  <use name="FWCore/Random"/>
  <use name="FWCore/ServiceRegistry"/>
  <iftool name="root">
    <use name="CommonTools/UtilAlgos"/>
    <flags CPPDEFINES="SEPTUM_HAS_ROOT"/>
  </iftool>
  <flags CXXFLAGS="-O0"/>
  <flags EDM_PLUGIN="1"/>
</library>
