<iftool name="root">
  <use name="root"/>
  <use name="FWCore/Input"/>
  <use name="FWCore/ParameterSet"/>
  <use name="FWCore/ServiceRegistry"/>
  <export>
    <lib name="1"/>
  </export>
</iftool>
