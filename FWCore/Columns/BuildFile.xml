<use name="FWCore/Files"/>
<use name="FWCore/PluginManager"/>
<use name="FWCore/Utilities"/>
<flags SEPTUM_UNITY="1"/>
<!-- For loops over whole columns, which -O2 does not vectorise. -->
<flags CXXFLAGS="-fvect-cost-model=dynamic"/>
<export>
  <lib name="1"/>
</export>
