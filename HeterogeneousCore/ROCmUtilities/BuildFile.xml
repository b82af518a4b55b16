<iftool name="rocm">
  <flags SEPTUM_UNITY="1"/>
  <use name="rocm"/>
  <use name="FWCore/Utilities"/>
  <use name="HeterogeneousCore/Common"/>
  <export>
    <lib name="1"/>
  </export>
</iftool>
