<use name="FWCore/Framework"/>
