#include "FWCore/RootIO/interface/TFileService.h"
#include "FWCore/ServiceRegistry/interface/ServiceMaker.h"

DEFINE_FWK_SERVICE(TFileService);
