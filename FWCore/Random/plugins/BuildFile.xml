<library file="*.cc" name="FWCoreRandomPlugins">
  <use name="FWCore/Engine" source_only="true"/>
  <use name="FWCore/ParameterSet"/>
  <use name="FWCore/Random"/>
  <use name="FWCore/ServiceRegistry"/>
  <iftool name="clhep">
    <use name="clhep"/>
    <flags CPPDEFINES="SEPTUM_HAS_CLHEP"/>
  </iftool>
  <flags EDM_PLUGIN="1"/>
</library>
