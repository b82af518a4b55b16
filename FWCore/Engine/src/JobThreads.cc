#include "FWCore/Engine/interface/JobThreads.h"

namespace septum::internal {

  __thread JobThreads* currentJobThreads = nullptr;

}  // namespace septum::internal
