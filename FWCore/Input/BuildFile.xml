<use name="FWCore/Columns"/>
<use name="FWCore/DataSets"/>
<use name="FWCore/Engine"/>
<use name="FWCore/EventFormat"/>
<use name="FWCore/Files"/>
<use name="FWCore/Framework"/>
<use name="FWCore/RuntimeTables"/>
<use name="FWCore/Table"/>
<use name="tbb"/>
<flags SEPTUM_UNITY="1"/>
<!-- For loops over whole columns, which -O2 does not vectorise. -->
<flags CXXFLAGS="-fvect-cost-model=dynamic"/>
<export>
  <lib name="1"/>
</export>
