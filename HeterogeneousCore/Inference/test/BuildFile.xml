<iftool name="onnxruntime">
  <library name="HeterogeneousCoreInferenceTestPlugins" file="InferenceModules.cc">
    <use name="FWCore/Benchmark"/>
    <use name="FWCore/Framework"/>
    <use name="FWCore/Table"/>
    <use name="PhysicsTools/ONNXRuntime"/>
    <flags EDM_PLUGIN="1"/>
    <!-- The benchmark's modules are optimised as a user's are. -->
    <flags CXXFLAGS="-O2"/>
    <flags LDFLAGS="-Wl,-rpath,$ORIGIN/onnxruntime"/>
  </library>
</iftool>
