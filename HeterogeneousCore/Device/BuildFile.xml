<use name="rocm"/>
<use name="FWCore/Engine"/>
<use name="FWCore/Framework"/>
<use name="FWCore/Table"/>
<use name="HeterogeneousCore/ROCmUtilities"/>
<flags SEPTUM_UNITY="1"/>
<export>
  <lib name="1"/>
</export>
