<use name="FWCore/Table"/>
