<bin name="testRandomJobs" file="testRandomJobs.cc">
  <flags CXXFLAGS="-O1"/>
</bin>
<library name="FWCoreSchedulerTestPlugins" file="ScriptedModules.cc,StreamBoard.cc">
  <use name="FWCore/Engine"/>
  <use name="FWCore/Framework"/>
  <use name="tbb"/>
  <flags CXXFLAGS="-O0"/>
  <flags EDM_PLUGIN="1"/>
</library>
