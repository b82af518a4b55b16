#pragma once

#include <cstdint>

#include "FWCore/Framework/src/ProductStore.h"

namespace septum::internal {

  inline constexpr char const* progressCategory = "FwkReport";

  /// Logs the lines that start "Begin processing".
  class ProgressLog {
  public:
    ProgressLog();

    void note(ProductStore const& event, edm::StreamID stream) const {
      if (interval_ > 0 && (event.ordinal - 1) % interval_ == 0)
        log(event.ordinal, event.identity.id(), stream);
    }

  private:
    static void log(std::uint64_t ordinal, edm::EventID const& id, edm::StreamID stream);

    std::uint64_t interval_;
  };

}  // namespace septum::internal
