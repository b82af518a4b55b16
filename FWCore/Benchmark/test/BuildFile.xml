<bin name="septumBench" file="septumBench.cc Client.cc Process.cc">
  <use name="FWCore/CallLog"/>
  <use name="boost_program_options"/>
  <use name="json"/>
  <flags NO_TESTRUN="1"/>
</bin>
<library name="FWCoreBenchmarkPlugins" file="ClusterBenchmark.cc FrameworkBenchmark.cc MeasuredJob.cc Process.cc SumBenchmark.cc">
  <flags EDM_PLUGIN="1"/>
  <flags CXXFLAGS="-O0"/>
</library>
<library name="FWCoreBenchmarkModules" file="ChainModules.cc">
  <use name="FWCore/Engine"/>
  <use name="FWCore/Framework"/>
  <flags EDM_PLUGIN="1"/>
  <!-- As a user's plugins are built. -->
  <flags CXXFLAGS="-O2"/>
</library>
