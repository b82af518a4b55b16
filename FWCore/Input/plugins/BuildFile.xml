<library file="*.cc" name="FWCoreInputPlugins">
  <use name="FWCore/Framework"/>
  <use name="FWCore/Input"/>
  <use name="FWCore/Output"/>
  <use name="FWCore/Table"/>
  <flags EDM_PLUGIN="1"/>
  <flags SEPTUM_UNITY="1"/>
</library>
