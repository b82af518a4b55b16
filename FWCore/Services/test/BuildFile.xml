<library file="ResourceHog.cc" name="FWCoreServicesTestPlugins">
  <use name="FWCore/Framework"/>
  <flags EDM_PLUGIN="1"/>
</library>
