<iftool name="root">
  <use name="root"/>
  <use name="FWCore/Columns"/>
  <use name="FWCore/Files"/>
  <use name="FWCore/Framework"/>
  <use name="FWCore/ParameterSet"/>
  <use name="FWCore/ServiceRegistry"/>
  <flags SEPTUM_UNITY="1"/>
  <export>
    <lib name="1"/>
  </export>
</iftool>
