#pragma once

#include "FWCore/Table/interface/Table.h"

namespace septum::toy {
  SEPTUM_TABLE(Hit, (int, channel), (float, energy));
}
