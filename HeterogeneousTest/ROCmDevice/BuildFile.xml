<iftool name="rocm">
  <use name="FWCore/CallLog"/>
  <use name="rocm"/>
  <export>
    <lib name="1"/>
  </export>
</iftool>
