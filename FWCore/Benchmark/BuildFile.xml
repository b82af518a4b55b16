<!-- No library: the client in test/ implements the interface, so jobs never wait for it to be built. -->
<use name="FWCore/PluginManager"/>
