<use name="FWCore/CommandLine"/>
<use name="FWCore/ParameterSet"/>
<use name="FWCore/PluginManager"/>
<!-- These spend their time in the dynamic loader, and every first build waits for them. -->
<flags CXXFLAGS="-O0"/>
<bin name="edmPluginRefresh" file="edmPluginRefresh.cc"/>
<bin name="edmPluginHelp" file="edmPluginHelp.cc">
  <flags SEPTUM_NOT_FOR_RUN="1"/>
</bin>
<bin name="edmPluginDump" file="edmPluginDump.cc">
  <flags SEPTUM_NOT_FOR_RUN="1"/>
</bin>
