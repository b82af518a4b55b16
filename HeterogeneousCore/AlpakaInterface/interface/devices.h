#pragma once

#include <vector>

#include "HeterogeneousCore/AlpakaInterface/interface/config.h"

namespace cms::alpakatools {

  template <class TPlatform>
    requires ::alpaka::isPlatform<TPlatform>
  TPlatform const& platform() {
    static TPlatform const instance{};
    return instance;
  }

  /// Empty if there is none.
  template <class TPlatform>
    requires ::alpaka::isPlatform<TPlatform>
  std::vector<::alpaka::Dev<TPlatform>> const& devices() {
    static auto const all = ::alpaka::getDevs(platform<TPlatform>());
    return all;
  }

}  // namespace cms::alpakatools
