#pragma once

#include <cstddef>
#include <type_traits>

namespace alpaka {

  struct Blocking {};
  struct NonBlocking {};

  namespace detail {
    // What a type is, is told by its base.
    struct PlatformKind {};
    struct DeviceKind {};
    struct QueueKind {};
    struct EventKind {};
    struct AcceleratorKind {};

    template <class T, class Kind>
    concept Is = std::is_base_of_v<Kind, std::remove_cvref_t<T>>;
  }  // namespace detail

  template <class T>
  inline constexpr bool isPlatform = detail::Is<T, detail::PlatformKind>;
  template <class T>
  inline constexpr bool isDevice = detail::Is<T, detail::DeviceKind>;
  template <class T>
  inline constexpr bool isQueue = detail::Is<T, detail::QueueKind>;
  template <class T>
  inline constexpr bool isAccelerator = detail::Is<T, detail::AcceleratorKind>;

  namespace concepts {
    template <class T>
    concept Acc = isAccelerator<T>;
    template <class T>
    concept Queue = isQueue<T>;
    template <class T>
    concept Device = isDevice<T>;
  }  // namespace concepts

  namespace trait {
    template <class T, class = void>
    struct DevType {};
    template <class T>
    struct DevType<T, std::void_t<typename T::DeviceType>> {
      using type = typename T::DeviceType;
    };

    /// Specialised for a kernel that uses `getDynSharedMem`.
    template <class TKernel, class TAcc, class = void>
    struct BlockSharedMemDynSizeBytes {
      template <class... Arguments>
      static constexpr std::size_t getBlockSharedMemDynSizeBytes(Arguments const&...) {
        return 0;
      }
    };
  }  // namespace trait

  template <class T>
  using Dev = typename trait::DevType<std::remove_cvref_t<T>>::type;
  template <class T>
  using Platform = typename Dev<T>::PlatformType;
  template <class T>
  using Dim = typename std::remove_cvref_t<T>::DimType;
  template <class T>
  using Idx = typename std::remove_cvref_t<T>::IdxType;
  template <class T, class Property>
  using Queue = std::conditional_t<std::is_same_v<Property, Blocking>,
                                   typename Dev<T>::BlockingQueue,
                                   typename Dev<T>::NonBlockingQueue>;
  template <class T>
  using Event = typename Dev<T>::EventType;

}  // namespace alpaka
