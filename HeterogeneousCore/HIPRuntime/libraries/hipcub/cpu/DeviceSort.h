#pragma once

#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/Device.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/Sorting.h"

namespace hipcub {
  namespace detail {
    template <class Keys, class Values>
    hipError_t sortSegments(SEPTUM_CUB_STORAGE,
                            Keys keys,
                            auto keysOut,
                            Values values,
                            auto valuesOut,
                            size_t segments,
                            auto begins,
                            auto ends,
                            auto order,
                            hipStream_t stream) {
      return queueSegments(storage, bytes, stream, segments, [=](size_t segment) mutable {
        auto const get = [&](size_t i) { return std::pair(valuesOf(keys)(i), valuesOf(values)(i)); };
        auto const put = [&](size_t i, auto const& key, auto const& value) {
          keysOut[i] = key;
          valuesOut[i] = value;
        };
        if (ends[segment] > begins[segment]) {
          sortStably(begins[segment], ends[segment], get, put, order);
        }
      });
    }

    inline ConstantInputIterator<NullType> const noValues{NullType()};

    /// The result goes to the other buffer, as it may on a GPU, so that a program must ask where it is.
    template <class... Buffers>
    hipError_t switchAfter(hipError_t error, void* storage, Buffers&... buffers) {
      if (error == hipSuccess && storage != nullptr) {
        ((buffers.selector ^= 1), ...);
      }
      return error;
    }
  }  // namespace detail

// The four forms of a sort: with or without values, and between two arrays or in a DoubleBuffer. `PARAMETERS` come
// after the arrays, and `SEGMENTS` gives the segments' number and bounds.
#define SEPTUM_CUB_SORTS(Keys, Pairs, PARAMETERS, SEGMENTS, ...)                                                      \
  template <class Key>                                                                                                \
  static hipError_t Keys(SEPTUM_CUB_STORAGE, Key const* keys, Key* keysOut, PARAMETERS, SEPTUM_CUB_STREAM) {          \
    return detail::sortSegments(storage, bytes, keys, keysOut, detail::noValues, DiscardOutputIterator<>(), SEGMENTS, \
                                __VA_ARGS__, stream);                                                                 \
  }                                                                                                                   \
  template <class Key, class Value>                                                                                   \
  static hipError_t Pairs(SEPTUM_CUB_STORAGE, Key const* keys, Key* keysOut, Value const* values, Value* valuesOut,   \
                          PARAMETERS, SEPTUM_CUB_STREAM) {                                                            \
    return detail::sortSegments(storage, bytes, keys, keysOut, values, valuesOut, SEGMENTS, __VA_ARGS__, stream);     \
  }                                                                                                                   \
  template <class Key>                                                                                                \
  static hipError_t Keys(SEPTUM_CUB_STORAGE, DoubleBuffer<Key>& keys, PARAMETERS, SEPTUM_CUB_STREAM) {                \
    hipError_t const error = detail::sortSegments(storage, bytes, keys.Current(), keys.Alternate(), detail::noValues, \
                                                  DiscardOutputIterator<>(), SEGMENTS, __VA_ARGS__, stream);          \
    return detail::switchAfter(error, storage, keys);                                                                 \
  }                                                                                                                   \
  template <class Key, class Value>                                                                                   \
  static hipError_t Pairs(SEPTUM_CUB_STORAGE, DoubleBuffer<Key>& keys, DoubleBuffer<Value>& values, PARAMETERS,       \
                          SEPTUM_CUB_STREAM) {                                                                        \
    hipError_t const error = detail::sortSegments(storage, bytes, keys.Current(), keys.Alternate(), values.Current(), \
                                                  values.Alternate(), SEGMENTS, __VA_ARGS__, stream);                 \
    return detail::switchAfter(error, storage, keys, values);                                                         \
  }
#define SEPTUM_CUB_BITS int beginBit = 0, int endBit = 8 * sizeof(Key)
#define SEPTUM_CUB_SIZE_AND_BITS size_t size, SEPTUM_CUB_BITS
#define SEPTUM_CUB_BOUNDS size_t, size_t segments, auto begins, auto ends
#define SEPTUM_CUB_BOUNDS_AND_BITS SEPTUM_CUB_BOUNDS, SEPTUM_CUB_BITS
#define SEPTUM_CUB_WHOLE 1, detail::Bound(0), detail::Bound(size)
#define SEPTUM_CUB_EACH segments, begins, ends

  struct DeviceRadixSort {
    SEPTUM_CUB_SORTS(SortKeys,
                     SortPairs,
                     SEPTUM_CUB_SIZE_AND_BITS,
                     SEPTUM_CUB_WHOLE,
                     detail::RadixOrder<Key>(false, beginBit, endBit))
    SEPTUM_CUB_SORTS(SortKeysDescending,
                     SortPairsDescending,
                     SEPTUM_CUB_SIZE_AND_BITS,
                     SEPTUM_CUB_WHOLE,
                     detail::RadixOrder<Key>(true, beginBit, endBit))
  };

  struct DeviceSegmentedRadixSort {
    SEPTUM_CUB_SORTS(SortKeys,
                     SortPairs,
                     SEPTUM_CUB_BOUNDS_AND_BITS,
                     SEPTUM_CUB_EACH,
                     detail::RadixOrder<Key>(false, beginBit, endBit))
    SEPTUM_CUB_SORTS(SortKeysDescending,
                     SortPairsDescending,
                     SEPTUM_CUB_BOUNDS_AND_BITS,
                     SEPTUM_CUB_EACH,
                     detail::RadixOrder<Key>(true, beginBit, endBit))
  };

  struct DeviceSegmentedSort {
    SEPTUM_CUB_SORTS(SortKeys, SortPairs, SEPTUM_CUB_BOUNDS, SEPTUM_CUB_EACH, detail::RadixOrder<Key>(false))
    SEPTUM_CUB_SORTS(
        SortKeysDescending, SortPairsDescending, SEPTUM_CUB_BOUNDS, SEPTUM_CUB_EACH, detail::RadixOrder<Key>(true))
    SEPTUM_CUB_SORTS(
        StableSortKeys, StableSortPairs, SEPTUM_CUB_BOUNDS, SEPTUM_CUB_EACH, detail::RadixOrder<Key>(false))
    SEPTUM_CUB_SORTS(StableSortKeysDescending,
                     StableSortPairsDescending,
                     SEPTUM_CUB_BOUNDS,
                     SEPTUM_CUB_EACH,
                     detail::RadixOrder<Key>(true))
  };

  struct DeviceMergeSort {
    static hipError_t SortPairsCopy(SEPTUM_CUB_STORAGE,
                                    auto keys,
                                    auto values,
                                    auto keysOut,
                                    auto valuesOut,
                                    size_t size,
                                    auto order,
                                    SEPTUM_CUB_STREAM) {
      return detail::sortSegments(storage, bytes, keys, keysOut, values, valuesOut, SEPTUM_CUB_WHOLE, order, stream);
    }
    static hipError_t SortKeysCopy(
        SEPTUM_CUB_STORAGE, auto keys, auto keysOut, size_t size, auto order, SEPTUM_CUB_STREAM) {
      return SortPairsCopy(storage, bytes, keys, detail::noValues, keysOut, DiscardOutputIterator<>(), size, order,
                           stream);
    }
    static hipError_t SortPairs(
        SEPTUM_CUB_STORAGE, auto keys, auto values, size_t size, auto order, SEPTUM_CUB_STREAM) {
      return SortPairsCopy(storage, bytes, keys, values, keys, values, size, order, stream);
    }
    static hipError_t SortKeys(SEPTUM_CUB_STORAGE, auto keys, size_t size, auto order, SEPTUM_CUB_STREAM) {
      return SortKeysCopy(storage, bytes, keys, keys, size, order, stream);
    }
    static hipError_t StableSortPairs(
        SEPTUM_CUB_STORAGE, auto keys, auto values, size_t size, auto order, SEPTUM_CUB_STREAM) {
      return SortPairs(storage, bytes, keys, values, size, order, stream);
    }
    static hipError_t StableSortKeys(SEPTUM_CUB_STORAGE, auto keys, size_t size, auto order, SEPTUM_CUB_STREAM) {
      return SortKeys(storage, bytes, keys, size, order, stream);
    }
  };

#undef SEPTUM_CUB_EACH
#undef SEPTUM_CUB_WHOLE
#undef SEPTUM_CUB_BOUNDS_AND_BITS
#undef SEPTUM_CUB_BOUNDS
#undef SEPTUM_CUB_SIZE_AND_BITS
#undef SEPTUM_CUB_BITS
#undef SEPTUM_CUB_SORTS
}  // namespace hipcub
