#pragma once

#include <cstdint>

#include "FWCore/Framework/src/ProductStore.h"

namespace septum::internal {

  inline constexpr char const* progressCategory = "FwkReport";

  /// Logs the lines that start "Begin processing".
  class ProgressLog {
  public:
    ProgressLog();

    void note(ProductStore const& event, edm::StreamID stream) {
      if (event.ordinal - quietFrom_ >= quietCount_) [[unlikely]]
        logIfDue(event.ordinal, event.identity.id(), stream);
    }

  private:
    void logIfDue(std::uint64_t ordinal, edm::EventID const& id, edm::StreamID stream);

    std::uint64_t interval_;
    /// Ordinals that are known to have no line, which saves most events a division.
    std::uint64_t quietFrom_ = 0, quietCount_;
  };

}  // namespace septum::internal
