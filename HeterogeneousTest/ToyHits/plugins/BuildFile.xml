<use name="FWCore/Framework"/>
<use name="FWCore/MessageLogger"/>
