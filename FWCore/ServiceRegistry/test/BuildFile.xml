<library file="TestServices.cc" name="FWCoreServiceRegistryTestPlugins">
  <use name="FWCore/ServiceRegistry"/>
  <flags EDM_PLUGIN="1"/>
</library>
<!-- A library of its own, so that it reaches the services from another plugin. -->
<library file="TicketUser.cc" name="FWCoreServiceRegistryTestUserPlugins">
  <use name="FWCore/Framework"/>
  <use name="FWCore/ServiceRegistry"/>
  <flags EDM_PLUGIN="1"/>
</library>
