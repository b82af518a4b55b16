<iftool name="root">
  <library name="HeterogeneousTestPythonBenchmark" file="PythonBenchmark.cc">
    <use name="FWCore/Benchmark"/>
    <flags EDM_PLUGIN="1"/>
  </library>
</iftool>
