<use name="FWCore/ParameterSet"/>
<use name="FWCore/Utilities"/>
<use name="fmt"/>
<flags SEPTUM_UNITY="1"/>
<export>
  <lib name="1"/>
</export>
