#pragma once

// hipCUB is CUB, but for the type of its errors.

#include <hip/hip_runtime.h>

#include <cub/cub.cuh>
#include <tuple>
#include <type_traits>
#include <utility>

#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/Iterators.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/Operators.h"

namespace hipcub {
  using namespace cub;

  namespace detail {
    /// A stream that was written as 0 has become an integer by now, and CUB no longer takes `debug_synchronous`.
    template <class Call, class... Arguments>
    hipError_t callCub(Call call, Arguments&... arguments) {
      if constexpr (std::is_invocable_v<Call, Arguments&...>) {
        return static_cast<hipError_t>(call(arguments...));
      } else {
        using Last = std::tuple_element_t<sizeof...(Arguments) - 1, std::tuple<Arguments...>>;
        static_assert(std::is_integral_v<Last>, "this function of hipCUB takes other arguments");
        return [&, all = std::tie(arguments...)]<size_t... i>(std::index_sequence<i...>) {
          return callCub(call, std::get<i>(all)...);
        }(std::make_index_sequence<sizeof...(Arguments) - 1>());
      }
    }
  }  // namespace detail

#define SEPTUM_CUB_FORWARD(Name, ...)                                                                    \
  static hipError_t Name(void* storage, size_t& bytes, Arguments&&... arguments) {                       \
    auto const call = [](auto&... all) -> decltype(__VA_ARGS__(all...)) { return __VA_ARGS__(all...); }; \
    return detail::callCub(call, storage, bytes, arguments...);                                          \
  }
#define SEPTUM_CUB_CALL(Class, Name) \
  template <class... Arguments>      \
  SEPTUM_CUB_FORWARD(Name, cub::Class::Name)
#define SEPTUM_CUB_CHANNELS_CALL(Name)                            \
  template <int channels, int activeChannels, class... Arguments> \
  SEPTUM_CUB_FORWARD(Name, cub::DeviceHistogram::Name<channels, activeChannels>)

  struct DeviceReduce {
    SEPTUM_CUB_CALL(DeviceReduce, Reduce)
    SEPTUM_CUB_CALL(DeviceReduce, Sum)
    SEPTUM_CUB_CALL(DeviceReduce, Min)
    SEPTUM_CUB_CALL(DeviceReduce, Max)
    SEPTUM_CUB_CALL(DeviceReduce, ArgMin)
    SEPTUM_CUB_CALL(DeviceReduce, ArgMax)
    SEPTUM_CUB_CALL(DeviceReduce, TransformReduce)
    SEPTUM_CUB_CALL(DeviceReduce, ReduceByKey)
  };

  struct DeviceSegmentedReduce {
    SEPTUM_CUB_CALL(DeviceSegmentedReduce, Reduce)
    SEPTUM_CUB_CALL(DeviceSegmentedReduce, Sum)
    SEPTUM_CUB_CALL(DeviceSegmentedReduce, Min)
    SEPTUM_CUB_CALL(DeviceSegmentedReduce, Max)
    SEPTUM_CUB_CALL(DeviceSegmentedReduce, ArgMin)
    SEPTUM_CUB_CALL(DeviceSegmentedReduce, ArgMax)
  };

  struct DeviceScan {
    SEPTUM_CUB_CALL(DeviceScan, InclusiveSum)
    SEPTUM_CUB_CALL(DeviceScan, InclusiveScan)
    SEPTUM_CUB_CALL(DeviceScan, ExclusiveSum)
    SEPTUM_CUB_CALL(DeviceScan, ExclusiveScan)
    SEPTUM_CUB_CALL(DeviceScan, InclusiveSumByKey)
    SEPTUM_CUB_CALL(DeviceScan, InclusiveScanByKey)
    SEPTUM_CUB_CALL(DeviceScan, ExclusiveSumByKey)
    SEPTUM_CUB_CALL(DeviceScan, ExclusiveScanByKey)
  };

  struct DeviceRadixSort {
    SEPTUM_CUB_CALL(DeviceRadixSort, SortKeys)
    SEPTUM_CUB_CALL(DeviceRadixSort, SortKeysDescending)
    SEPTUM_CUB_CALL(DeviceRadixSort, SortPairs)
    SEPTUM_CUB_CALL(DeviceRadixSort, SortPairsDescending)
  };

  struct DeviceSegmentedRadixSort {
    SEPTUM_CUB_CALL(DeviceSegmentedRadixSort, SortKeys)
    SEPTUM_CUB_CALL(DeviceSegmentedRadixSort, SortKeysDescending)
    SEPTUM_CUB_CALL(DeviceSegmentedRadixSort, SortPairs)
    SEPTUM_CUB_CALL(DeviceSegmentedRadixSort, SortPairsDescending)
  };

  struct DeviceSegmentedSort {
    SEPTUM_CUB_CALL(DeviceSegmentedSort, SortKeys)
    SEPTUM_CUB_CALL(DeviceSegmentedSort, SortKeysDescending)
    SEPTUM_CUB_CALL(DeviceSegmentedSort, SortPairs)
    SEPTUM_CUB_CALL(DeviceSegmentedSort, SortPairsDescending)
    SEPTUM_CUB_CALL(DeviceSegmentedSort, StableSortKeys)
    SEPTUM_CUB_CALL(DeviceSegmentedSort, StableSortKeysDescending)
    SEPTUM_CUB_CALL(DeviceSegmentedSort, StableSortPairs)
    SEPTUM_CUB_CALL(DeviceSegmentedSort, StableSortPairsDescending)
  };

  struct DeviceMergeSort {
    SEPTUM_CUB_CALL(DeviceMergeSort, SortKeys)
    SEPTUM_CUB_CALL(DeviceMergeSort, SortPairs)
    SEPTUM_CUB_CALL(DeviceMergeSort, StableSortKeys)
    SEPTUM_CUB_CALL(DeviceMergeSort, StableSortPairs)
    SEPTUM_CUB_CALL(DeviceMergeSort, SortKeysCopy)
    SEPTUM_CUB_CALL(DeviceMergeSort, SortPairsCopy)
  };

  struct DeviceSelect {
    SEPTUM_CUB_CALL(DeviceSelect, Flagged)
    SEPTUM_CUB_CALL(DeviceSelect, If)
    SEPTUM_CUB_CALL(DeviceSelect, Unique)
    SEPTUM_CUB_CALL(DeviceSelect, UniqueByKey)
  };

  struct DevicePartition {
    SEPTUM_CUB_CALL(DevicePartition, Flagged)
    SEPTUM_CUB_CALL(DevicePartition, If)
  };

  struct DeviceRunLengthEncode {
    SEPTUM_CUB_CALL(DeviceRunLengthEncode, Encode)
  };

  struct DeviceHistogram {
    SEPTUM_CUB_CALL(DeviceHistogram, HistogramEven)
    SEPTUM_CUB_CALL(DeviceHistogram, HistogramRange)
    SEPTUM_CUB_CHANNELS_CALL(MultiHistogramEven)
    SEPTUM_CUB_CHANNELS_CALL(MultiHistogramRange)
  };

#undef SEPTUM_CUB_CHANNELS_CALL
#undef SEPTUM_CUB_CALL
#undef SEPTUM_CUB_FORWARD

  class CachingDeviceAllocator : cub::CachingDeviceAllocator {
    using Cub = cub::CachingDeviceAllocator;

  public:
    using Cub::Cub;
    hipError_t DeviceAllocate(void** memory, size_t bytes, hipStream_t stream = nullptr) {
      return static_cast<hipError_t>(Cub::DeviceAllocate(memory, bytes, stream));
    }
    hipError_t DeviceFree(void* memory) { return static_cast<hipError_t>(Cub::DeviceFree(memory)); }
    hipError_t FreeAllCached() { return static_cast<hipError_t>(Cub::FreeAllCached()); }
  };
}  // namespace hipcub
