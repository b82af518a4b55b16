<use name="FWCore/Utilities" source_only="true"/>
<use name="tbb"/>
<use name="boost_context"/>
<flags SEPTUM_UNITY="1"/>
<export>
  <lib name="1"/>
</export>
