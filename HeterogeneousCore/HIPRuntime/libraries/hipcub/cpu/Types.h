#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <iterator>
#include <type_traits>

#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/Iterators.h"

namespace hipcub {
  struct NullType {};

  template <class K, class V>
  struct KeyValuePair {
    using Key = K;
    using Value = V;

    KeyValuePair() = default;
    KeyValuePair(K const& givenKey, V const& givenValue) : key(givenKey), value(givenValue) {}
    bool operator==(KeyValuePair const&) const = default;

    K key;
    V value;
  };

  // Among equal values, the lower key wins.
  struct ArgMin {
    template <class Pair>
    Pair operator()(Pair const& a, Pair const& b) const {
      return b.value < a.value || (b.value == a.value && b.key < a.key) ? b : a;
    }
  };
  struct ArgMax {
    template <class Pair>
    Pair operator()(Pair const& a, Pair const& b) const {
      return b.value > a.value || (b.value == a.value && b.key < a.key) ? b : a;
    }
  };

  template <class Input, class Offset = std::ptrdiff_t, class Value = std::iter_value_t<Input>>
  class ArgIndexInputIterator : public detail::ComputedIterator<ArgIndexInputIterator<Input, Offset, Value>,
                                                                KeyValuePair<Offset, Value>,
                                                                Offset> {
  public:
    ArgIndexInputIterator(Input input, Offset index = 0) : input_(input) { this->index_ = index; }
    KeyValuePair<Offset, Value> at(Offset index) const { return {index, input_[index]}; }

  private:
    Input input_;
  };

  template <class T>
  struct DoubleBuffer {
    DoubleBuffer() = default;
    DoubleBuffer(T* current, T* alternate) : d_buffers{current, alternate} {}
    T* Current() const { return d_buffers[selector]; }
    T* Alternate() const { return d_buffers[selector ^ 1]; }

    T* d_buffers[2] = {};
    int selector = 0;
  };

  template <class T>
  struct Uninitialized {
    T& Alias() { return reinterpret_cast<T&>(bytes); }
    alignas(T) std::byte bytes[sizeof(T)];
  };

  /// The CPU's memory is cheap enough without a cache.
  struct CachingDeviceAllocator {
    explicit CachingDeviceAllocator(auto...) {}
    hipError_t DeviceAllocate(void** memory, size_t bytes, hipStream_t = nullptr) { return hipMalloc(memory, bytes); }
    hipError_t DeviceFree(void* memory) { return hipFree(memory); }
    hipError_t FreeAllCached() { return hipSuccess; }
  };
}  // namespace hipcub
