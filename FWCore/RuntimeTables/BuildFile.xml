<use name="FWCore/Columns"/>
<use name="FWCore/Engine"/>
<use name="FWCore/Framework"/>
<use name="FWCore/Table"/>
<flags SEPTUM_UNITY="1"/>
<!-- For loops over whole columns, which -O2 does not vectorise. -->
<flags CXXFLAGS="-fvect-cost-model=dynamic"/>
<export>
  <lib name="1"/>
</export>
