<library file="*.cc" name="FWCoreInputPlugins">
  <use name="FWCore/Framework"/>
  <use name="FWCore/Input"/>
  <flags EDM_PLUGIN="1"/>
</library>
