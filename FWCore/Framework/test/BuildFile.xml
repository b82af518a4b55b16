<library name="FWCoreFrameworkTestPlugins" file="ProductPlugins.cc AbilityPlugins.cc ConditionPlugins.cc OldPlugins.cc RarerPlugins.cc">
  <flags CXXFLAGS="-O0"/>
  <flags EDM_PLUGIN="1"/>
</library>
