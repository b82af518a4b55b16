<use name="FWCore/ParameterSet"/>
<use name="FWCore/Utilities"/>
<use name="fmt"/>
<export>
  <lib name="1"/>
</export>
