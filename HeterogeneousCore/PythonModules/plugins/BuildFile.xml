<use name="FWCore/PythonModules"/>
<use name="HeterogeneousCore/Device"/>
<library file="*.cc" name="HeterogeneousCorePythonModulesPlugins">
  <!-- As one unit, and not optimised: pybind11 is slow to compile, and this runs once for a batch. -->
  <flags SEPTUM_UNITY="1"/>
  <flags CXXFLAGS="-O0 -fvisibility-inlines-hidden"/>
  <flags EDM_PLUGIN="1"/>
</library>
