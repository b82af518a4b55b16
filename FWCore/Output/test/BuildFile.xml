<library name="FWCoreOutputTestPlugins" file="StoredThings.cc,AbsencePrinter.cc,JetTables.cc">
  <flags CXXFLAGS="-O0"/>
  <flags EDM_PLUGIN="1"/>
</library>
