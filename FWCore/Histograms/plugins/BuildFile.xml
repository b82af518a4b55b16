<library file="JsonFileService.cc" name="FWCoreHistogramsPlugins">
  <use name="FWCore/MessageLogger"/>
  <use name="FWCore/ParameterSet"/>
  <flags EDM_PLUGIN="1"/>
</library>
