<use name="FWCore/Utilities"/>
