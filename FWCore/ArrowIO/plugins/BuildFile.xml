<!-- Needs pyarrow only to run, and no Arrow header or library to build. -->
<library file="*.cc" name="FWCoreArrowIOPlugins">
  <use name="pybind11"/>
  <use name="python"/>
  <use name="tbb"/>
  <use name="FWCore/Columns"/>
  <use name="FWCore/PythonParameterSet"/>
  <flags EDM_PLUGIN="1"/>
  <!-- As one unit, since pybind11 is slow to compile. -->
  <flags SEPTUM_UNITY="1"/>
</library>
