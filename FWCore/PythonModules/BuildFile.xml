<use name="FWCore/DataSets"/>
<use name="FWCore/Histograms"/>
<use name="FWCore/PythonParameterSet"/>
<use name="FWCore/RuntimeTables"/>
<use name="pybind11"/>
<use name="python"/>
<!-- As one unit, and barely optimised: pybind11 is slow to compile, and this runs once for a batch. -->
<flags SEPTUM_UNITY="1"/>
<flags CXXFLAGS="-Og -fvisibility-inlines-hidden"/>
<export>
  <lib name="1"/>
</export>
