<iftool name="rocm">
  <flags SEPTUM_UNITY="1"/>
  <use name="rocm"/>
  <use name="FWCore/Framework"/>
  <use name="FWCore/ParameterSet"/>
  <use name="FWCore/ServiceRegistry"/>
  <use name="HeterogeneousCore/ROCmServices"/>
  <use name="HeterogeneousCore/ROCmUtilities"/>
  <export>
    <lib name="1"/>
  </export>
</iftool>
