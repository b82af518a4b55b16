#pragma once

#include "HeterogeneousCore/Portable/interface/detail/ObjectBase.h"

namespace septum::internal::portable {

  template <class T, class TDev>
  struct DeviceObjectBase {
    static_assert(!::alpaka::isDevice<T>, "In Septum the struct comes first: write PortableDeviceObject<T, TDev>");
    static_assert(!isHost<TDev>, "On the host, use PortableHostObject<T> or PortableObject<T, TDev>");
    using Type = ObjectBase<T, TDev>;
  };

}  // namespace septum::internal::portable

/// One struct in a buffer on a GPU. Only kernels may follow its `data()`.
template <class T, class TDev>
class PortableDeviceObject : public ::septum::internal::portable::DeviceObjectBase<T, TDev>::Type {
public:
  using ::septum::internal::portable::ObjectBase<T, TDev>::ObjectBase;
  using SeptumTransient = void;
};
