<!-- Needs pyarrow only to run, and no Arrow header or library to build. -->
<library file="*.cc" name="FWCoreArrowIOPlugins">
  <use name="python"/>
  <use name="FWCore/Columns"/>
  <use name="FWCore/PythonParameterSet"/>
  <flags EDM_PLUGIN="1"/>
  <flags SEPTUM_UNITY="1"/>
</library>
