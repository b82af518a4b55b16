#pragma once

#include <type_traits>

#include <alpaka/alpaka.hpp>

namespace cms::alpakatools {

  template <class T>
  concept NonCPUQueue = ::alpaka::isQueue<T> && !std::is_same_v<::alpaka::Dev<T>, ::alpaka::DevCpu>;

}  // namespace cms::alpakatools
