#pragma once

#include "FWCore/Framework/interface/EventSetupRecord.h"

class PixelGainRcd : public edm::eventsetup::EventSetupRecordImplementation<PixelGainRcd> {};
