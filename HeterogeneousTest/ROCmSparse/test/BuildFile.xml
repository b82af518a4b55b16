<iftool name="rocm">
  <bin file="testSparse.cc" name="testRocmSparse">
    <use name="catch2"/>
  </bin>
  <library file="SparseBenchmarks.cc CusparseComparison.cc Cusparse.cc" name="HeterogeneousTestROCmSparseBenchmarks">
    <use name="FWCore/Benchmark"/>
    <flags EDM_PLUGIN="1"/>
    <flags SEPTUM_UNITY="1"/>
    <!-- What is measured is in the library. -->
    <flags CXXFLAGS="-O0"/>
  </library>
</iftool>
