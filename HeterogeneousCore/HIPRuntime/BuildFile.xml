<use name="tbb"/>
<use name="boost_context"/>
<export>
  <lib name="1"/>
</export>
