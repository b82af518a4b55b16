#pragma once

#include <type_traits>
#include <utility>

#include "HeterogeneousCore/AlpakaInterface/interface/CopyToDevice.h"
#include "HeterogeneousCore/AlpakaInterface/interface/config.h"

namespace cms::alpakatools {

  /// The object on the queue's device. Its memory on the host must be pageable, or have come from that queue.
  template <::alpaka::concepts::Queue TQueue, class Host>
  auto moveToDeviceAsync(TQueue& queue, Host&& original) {
    static_assert(!std::is_reference_v<Host> && !std::is_copy_constructible_v<Host>,
                  "moveToDeviceAsync takes std::move of an object that cannot be copied.");
    Host taken(std::forward<Host>(original));
    if constexpr (std::is_same_v<::alpaka::Dev<TQueue>, ::alpaka::DevCpu>)
      return taken;
    else
      return CopyToDevice<Host>::copyAsync(queue, taken);
  }

}  // namespace cms::alpakatools
