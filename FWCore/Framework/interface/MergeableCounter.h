#pragma once

#include <utility>

#include "FWCore/Framework/interface/Members.h"

namespace edm {

  /// A count for a run or lumi, which adds up when parts of that run or lumi are joined.
  struct MergeableCounter {
    bool mergeProduct(MergeableCounter const& other) {
      value += other.value;
      return true;
    }
    void swap(MergeableCounter& other) noexcept { std::swap(value, other.value); }

    int value = 0;
    SEPTUM_MEMBERS(value);
  };

}  // namespace edm
