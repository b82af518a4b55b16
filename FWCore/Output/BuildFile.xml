<use name="FWCore/Columns"/>
<use name="FWCore/Engine"/>
<use name="FWCore/EventFormat"/>
<use name="FWCore/Files"/>
<use name="FWCore/Framework"/>
<use name="FWCore/Table"/>
<use name="tbb"/>
