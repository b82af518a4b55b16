#pragma once

#include <alpaka/alpaka.hpp>

namespace cms::alpakatools {

  /// Specialise it for a product on a device, with `template <class TQueue> static auto copyAsync(TQueue&, T const&)`,
  /// which returns the host's product. It may add `static void postCopy(Host&)`, for when the copy has ended.
  template <class T>
  struct CopyToHost;

}  // namespace cms::alpakatools
