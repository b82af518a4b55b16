<use name="FWCore/Utilities"/>
<use name="tbb"/>
<use name="boost_context"/>
<flags SEPTUM_UNITY="1"/>
<export>
  <lib name="1"/>
</export>
