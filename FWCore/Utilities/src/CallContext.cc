#include "FWCore/Utilities/interface/CallContext.h"

namespace septum::internal {

  __thread CallContext const* currentCall __attribute__((tls_model("initial-exec"))) = nullptr;

  char const* nameOf(Phase phase) {
    static constexpr char const* names[phaseCount] = {
        "construction",      "beginJob",          "beginStream", "global begin run", "stream begin run",
        "global begin lumi", "stream begin lumi", "event",       "stream end lumi",  "global end lumi",
        "stream end run",    "global end run",    "endStream",   "endJob",
    };
    return names[static_cast<unsigned>(phase)];
  }

}  // namespace septum::internal
