<iftool name="rocm">
  <use name="FWCore/ServiceRegistry"/>
  <export>
    <lib name="1"/>
  </export>
</iftool>
