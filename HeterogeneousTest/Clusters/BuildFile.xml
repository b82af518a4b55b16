<use name="FWCore/Framework"/>
<use name="FWCore/Random" source_only="true"/>
<use name="FWCore/Table"/>
<flags SEPTUM_UNITY="1"/>
<export>
  <lib name="1"/>
</export>
