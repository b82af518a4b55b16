<iftool name="rocm">
  <flags SEPTUM_UNITY="1"/>
  <use name="rocm"/>
  <use name="FWCore/CallLog"/>
  <use name="HeterogeneousCore/ROCmUtilities"/>
  <export>
    <lib name="1"/>
  </export>
</iftool>
