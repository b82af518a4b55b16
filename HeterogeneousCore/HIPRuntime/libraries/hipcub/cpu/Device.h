#pragma once

#include <hip/hip_runtime.h>

#include <iterator>
#include <type_traits>

#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/Types.h"

// The parameters with which every device-wide function begins and ends. The last is `debug_synchronous`.
#define SEPTUM_CUB_STORAGE void *storage, size_t &bytes
#define SEPTUM_CUB_STREAM hipStream_t stream = nullptr, bool = false

namespace hipcub::detail {
  template <class Iterator>
  using ValueOf = typename std::iterator_traits<Iterator>::value_type;

  /// The output's type, or the input's where the output has none.
  template <class Output, class Input>
  using ResultOf = std::conditional_t<std::is_void_v<ValueOf<Output>>, ValueOf<Input>, ValueOf<Output>>;

  template <class Combine, class Initial, class Value>
  using Accumulator = std::decay_t<std::invoke_result_t<Combine&, Initial, Value>>;

  /// Of the one segment that a whole array is.
  using Bound = ConstantInputIterator<size_t>;

  /// Tells a function from its form in place, which has a count here.
  template <class T>
  concept Iterator = !std::is_arithmetic_v<T> && !std::is_enum_v<T>;

  template <class Input>
  auto valuesOf(Input input, size_t first = 0) {
    return [=](size_t i) -> ValueOf<Input> { return input[first + i]; };
  }

  template <class Work>
  __global__ void forEachSegment(Work work, size_t segments) {
    for (size_t segment = segments * blockIdx.x / gridDim.x; segment < segments * (blockIdx.x + 1) / gridDim.x;
         ++segment) {
      work(segment);
    }
  }

  /// Answers the question for the storage's size, or else queues `work(segment)` for each segment.
  template <class Work>
  hipError_t queueSegments(SEPTUM_CUB_STORAGE, hipStream_t stream, size_t segments, Work work) {
    constexpr size_t neededBytes = 256;  // None is used, but a program that forgets it must fail as on a GPU.
    if (storage == nullptr) {
      bytes = neededBytes;
      return hipSuccess;
    }
    if (bytes < neededBytes) {
      return hipErrorInvalidValue;
    }
    void* arguments[] = {&work, &segments};
    auto const blocks = static_cast<unsigned>(std::clamp<size_t>(segments, 1, 1024));
    return hipLaunchKernel(reinterpret_cast<void const*>(&forEachSegment<Work>), blocks, 1, arguments, 0, stream);
  }

  template <class Work>
  hipError_t queue(SEPTUM_CUB_STORAGE, hipStream_t stream, Work work) {
    return queueSegments(storage, bytes, stream, 1, [work](size_t) mutable { work(); });
  }
}  // namespace hipcub::detail
