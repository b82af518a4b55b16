<use name="FWCore/Framework"/>
<use name="tbb"/>
<export>
  <lib name="1"/>
</export>
