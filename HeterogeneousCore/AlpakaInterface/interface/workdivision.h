#pragma once

#include <cstddef>
#include <type_traits>

#include "HeterogeneousCore/AlpakaInterface/interface/config.h"

namespace cms::alpakatools {

  ALPAKA_FN_HOST_ACC constexpr Idx divide_up_by(Idx value, Idx divisor) {
    return value / divisor + (value % divisor != 0);
  }
  ALPAKA_FN_HOST_ACC constexpr Idx round_up_by(Idx value, Idx divisor) {
    return divide_up_by(value, divisor) * divisor;
  }
  ALPAKA_FN_HOST_ACC constexpr Idx idx_min(Idx a, Idx b) { return b < a ? b : a; }

  template <::alpaka::concepts::Acc TAcc>
  struct requires_single_thread_per_block : std::is_same<::alpaka::Dev<TAcc>, DevHost> {};
  template <::alpaka::concepts::Acc TAcc>
  inline constexpr bool requires_single_thread_per_block_v = requires_single_thread_per_block<TAcc>::value;

  /// Blocks of this width: so many threads on a GPU, and one thread with so many elements on the CPU.
  template <::alpaka::concepts::Acc TAcc>
  WorkDiv<::alpaka::Dim<TAcc>> make_workdiv(Vec<::alpaka::Dim<TAcc>> const& blocks,
                                            Vec<::alpaka::Dim<TAcc>> const& width) {
    auto const one = Vec<::alpaka::Dim<TAcc>>::ones();
    if constexpr (requires_single_thread_per_block_v<TAcc>)
      return {blocks, one, width};
    else
      return {blocks, width, one};
  }

  using ElementIndex = ::alpaka::ElementIndex<Idx>;

#define SEPTUM_RANGE(name, inAlpaka)                           \
  template <::alpaka::concepts::Acc TAcc, class... Bounds>     \
  ALPAKA_FN_ACC auto name(TAcc const& acc, Bounds... bounds) { \
    return ::alpaka::inAlpaka(acc, bounds...);                 \
  }
#define SEPTUM_RANGES(name, inAlpaka)                                     \
  SEPTUM_RANGE(name, inAlpaka)                                            \
  SEPTUM_RANGE(name##_x, inAlpaka##AlongX)                                \
  SEPTUM_RANGE(name##_y, inAlpaka##AlongY)                                \
  SEPTUM_RANGE(name##_z, inAlpaka##AlongZ)                                \
  template <std::size_t D, ::alpaka::concepts::Acc TAcc, class... Bounds> \
  ALPAKA_FN_ACC auto name##_along(TAcc const& acc, Bounds... bounds) {    \
    return ::alpaka::inAlpaka##Along<D>(acc, bounds...);                  \
  }
  SEPTUM_RANGES(uniform_elements, uniformElements)
  SEPTUM_RANGES(uniform_groups, uniformGroups)
  SEPTUM_RANGES(uniform_group_elements, uniformGroupElements)
  SEPTUM_RANGES(independent_groups, independentGroups)
  SEPTUM_RANGES(independent_group_elements, independentGroupElements)

  // The names of CMSSW 14_0.
  SEPTUM_RANGE(elements_with_stride, uniformElements)
  SEPTUM_RANGE(blocks_with_stride, uniformGroups)
  SEPTUM_RANGE(elements_in_block, uniformGroupElements)
#undef SEPTUM_RANGES
#undef SEPTUM_RANGE

#define SEPTUM_RANGE_ND(name)                                                     \
  template <::alpaka::concepts::Acc TAcc>                                         \
  ALPAKA_FN_ACC auto name(TAcc const& acc) {                                      \
    return ::alpaka::uniformElementsND(acc);                                      \
  }                                                                               \
  template <::alpaka::concepts::Acc TAcc>                                         \
  ALPAKA_FN_ACC auto name(TAcc const& acc, Vec<::alpaka::Dim<TAcc>> const& end) { \
    return ::alpaka::uniformElementsND(acc, end);                                 \
  }
  SEPTUM_RANGE_ND(uniform_elements_nd)
  SEPTUM_RANGE_ND(elements_with_stride_nd)
#undef SEPTUM_RANGE_ND

  template <::alpaka::concepts::Acc TAcc>
  ALPAKA_FN_HOST_ACC bool once_per_grid(TAcc const& acc) {
    return ::alpaka::oncePerGrid(acc);
  }

  template <::alpaka::concepts::Acc TAcc>
  ALPAKA_FN_HOST_ACC bool once_per_block(TAcc const& acc) {
    return ::alpaka::oncePerBlock(acc);
  }

}  // namespace cms::alpakatools
