<iftool name="rocm">
  <use name="rocm"/>
  <use name="FWCore/CallLog"/>
  <use name="HeterogeneousCore/ROCmUtilities" source_only="true"/>
  <use name="HeterogeneousTest/ROCmWrapper"/>
  <export>
    <lib name="1"/>
  </export>
</iftool>
