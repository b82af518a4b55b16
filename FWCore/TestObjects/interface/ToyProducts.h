#pragma once

#include <cstdint>

#include "FWCore/Framework/interface/Members.h"

namespace edmtest {

  /// What `IntProducer` puts, for the tests of other modules.
  struct IntProduct {
    explicit IntProduct(std::int32_t given = 0) : value(given) {}

    bool operator==(IntProduct const&) const = default;

    std::int32_t value;
    SEPTUM_MEMBERS(value);
  };

}  // namespace edmtest
