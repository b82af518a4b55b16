<iftool name="rocm">
  <use name="rocm"/>
  <export>
    <lib name="1"/>
  </export>
</iftool>
