#pragma once

#include <utility>

namespace septum::internal::portable {
  class GpuCall;
}

namespace edm {

  /// How an event holds a product that is on a GPU, so that no token for host memory finds it.
  template <class T>
  struct DeviceProduct {
    using SeptumTransient = void;

    template <class... Arguments>
    explicit DeviceProduct(septum::internal::portable::GpuCall& call, Arguments&&... arguments)
        : maker(call), data(std::forward<Arguments>(arguments)...) {}

    /// Its work may still be writing the data.
    septum::internal::portable::GpuCall& maker;
    T data;
  };

}  // namespace edm
