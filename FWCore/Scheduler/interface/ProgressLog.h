#pragma once

#include <cstdint>

#include "FWCore/Framework/interface/detail/ProductStore.h"

namespace septum::internal {

  inline constexpr char const* progressCategory = "FwkReport";

  /// Logs the lines that start "Begin processing".
  class ProgressLog {
  public:
    ProgressLog();

    bool mayBeDue(std::uint64_t ordinal) const { return ordinal - quietFrom_ >= quietCount_; }
    bool mayHaveLine(std::uint64_t first, std::size_t events) const {
      return interval_ != 0 && ((first - 1) % interval_ == 0 || untilNext(first) < events);
    }
    /// Only if it `mayBeDue`.
    void note(ProductStore const& event, edm::StreamID stream);
    /// How many events there are from this one up to the next that gets a line.
    std::size_t untilNext(std::uint64_t ordinal) const {
      return interval_ == 0 ? ~std::size_t{0} : interval_ - (ordinal - 1) % interval_;
    }

  private:
    std::uint64_t interval_;
    /// Ordinals that are known to have no line, which saves most events a division.
    std::uint64_t quietFrom_ = 0, quietCount_;
  };

}  // namespace septum::internal
