#include "FWCore/DataSets/interface/Ledger.h"
#include "FWCore/ServiceRegistry/interface/ServiceMaker.h"

DEFINE_FWK_SERVICE_MAKER(DataSetService,
                         edm::serviceregistry::AllArgsMaker<septum::DataSetLedger, septum::internal::Ledger>);
