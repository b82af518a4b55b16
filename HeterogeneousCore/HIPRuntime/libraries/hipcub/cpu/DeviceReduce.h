#pragma once

#include "HeterogeneousCore/HIPRuntime/libraries/Folds.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/Operators.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/Device.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/Traits.h"

namespace hipcub {
  struct DeviceSegmentedReduce {
    template <class Input, class Combine, class T>
    static hipError_t Reduce(SEPTUM_CUB_STORAGE,
                             Input input,
                             auto output,
                             size_t segments,
                             auto begins,
                             auto ends,
                             Combine combine,
                             T initial,
                             SEPTUM_CUB_STREAM) {
      using Total = detail::Accumulator<Combine, T, detail::ValueOf<Input>>;
      return detail::queueSegments(storage, bytes, stream, segments, [=](size_t i) mutable {
        size_t const size = ends[i] > begins[i] ? ends[i] - begins[i] : 0;
        output[i] = septum::internal::foldOnto<Total>(initial, size, detail::valuesOf(input, begins[i]), combine);
      });
    }

    template <class Input, class Output>
    static hipError_t Sum(
        SEPTUM_CUB_STORAGE, Input input, Output output, size_t segments, auto begins, auto ends, SEPTUM_CUB_STREAM) {
      return Reduce(storage, bytes, input, output, segments, begins, ends, hipcub::Sum(),
                    detail::ResultOf<Output, Input>{}, stream);
    }

#define SEPTUM_CUB_EXTREME(Name, limit)                                                                                \
  template <class Input>                                                                                               \
  static hipError_t Name(SEPTUM_CUB_STORAGE, Input input, auto output, size_t segments, auto begins, auto ends,        \
                         SEPTUM_CUB_STREAM) {                                                                          \
    auto const initial = Traits<detail::ValueOf<Input>>::limit();                                                      \
    return Reduce(storage, bytes, input, output, segments, begins, ends, hipcub::Name(), initial, stream);             \
  }                                                                                                                    \
  template <class Input>                                                                                               \
  static hipError_t Arg##Name(SEPTUM_CUB_STORAGE, Input input, auto output, size_t segments, auto begins, auto ends,   \
                              SEPTUM_CUB_STREAM) {                                                                     \
    auto const ofNothing = Traits<detail::ValueOf<Input>>::limit();                                                    \
    return findExtreme(storage, bytes, input, output, segments, begins, ends, hipcub::Arg##Name(), ofNothing, stream); \
  }
    SEPTUM_CUB_EXTREME(Min, Max)
    SEPTUM_CUB_EXTREME(Max, Lowest)
#undef SEPTUM_CUB_EXTREME

  private:
    template <class Output, class T>
    static hipError_t findExtreme(SEPTUM_CUB_STORAGE,
                                  auto input,
                                  Output output,
                                  size_t segments,
                                  auto begins,
                                  auto ends,
                                  auto choose,
                                  T ofNothing,
                                  hipStream_t stream) {
      using Pair = KeyValuePair<size_t, T>;
      using Result = detail::ValueOf<Output>;
      return detail::queueSegments(storage, bytes, stream, segments, [=](size_t i) mutable {
        auto at = [value = detail::valuesOf(input, begins[i])](size_t index) { return Pair(index, value(index)); };
        Pair const best =
            ends[i] > begins[i] ? septum::internal::fold<Pair>(0, ends[i] - begins[i], at, choose) : Pair(1, ofNothing);
        output[i] = Result(static_cast<typename Result::Key>(best.key), best.value);
      });
    }
  };

  struct DeviceReduce {
    static hipError_t Reduce(
        SEPTUM_CUB_STORAGE, auto input, auto output, size_t size, auto combine, auto initial, SEPTUM_CUB_STREAM) {
      return DeviceSegmentedReduce::Reduce(storage, bytes, input, output, 1, detail::Bound(0), detail::Bound(size),
                                           combine, initial, stream);
    }

#define SEPTUM_CUB_ONE_SEGMENT(Name)                                                                            \
  static hipError_t Name(SEPTUM_CUB_STORAGE, auto input, auto output, size_t size, SEPTUM_CUB_STREAM) {         \
    return DeviceSegmentedReduce::Name(storage, bytes, input, output, 1, detail::Bound(0), detail::Bound(size), \
                                       stream);                                                                 \
  }
    SEPTUM_CUB_ONE_SEGMENT(Sum)
    SEPTUM_CUB_ONE_SEGMENT(Min)
    SEPTUM_CUB_ONE_SEGMENT(Max)
    SEPTUM_CUB_ONE_SEGMENT(ArgMin)
    SEPTUM_CUB_ONE_SEGMENT(ArgMax)
#undef SEPTUM_CUB_ONE_SEGMENT

    template <class Input, class Transform>
    static hipError_t TransformReduce(SEPTUM_CUB_STORAGE,
                                      Input input,
                                      auto output,
                                      size_t size,
                                      auto combine,
                                      Transform transform,
                                      auto initial,
                                      SEPTUM_CUB_STREAM) {
      using Value = std::decay_t<std::invoke_result_t<Transform&, detail::ValueOf<Input>>>;
      return Reduce(storage, bytes, TransformInputIterator<Value, Transform, Input>(input, transform), output, size,
                    combine, initial, stream);
    }

    template <class Values, class Combine>
    static hipError_t ReduceByKey(SEPTUM_CUB_STORAGE,
                                  auto keys,
                                  auto uniqueKeys,
                                  Values values,
                                  auto totals,
                                  auto runs,
                                  Combine combine,
                                  size_t size,
                                  SEPTUM_CUB_STREAM) {
      using Total = detail::Accumulator<Combine, detail::ValueOf<Values>, detail::ValueOf<Values>>;
      return detail::queue(storage, bytes, stream, [=]() mutable {
        auto at = detail::valuesOf(values);
        *runs = septum::internal::forEachRun(detail::valuesOf(keys), size, Equality(),
                                             [&](size_t run, size_t first, size_t last) {
                                               uniqueKeys[run] = keys[first];
                                               totals[run] = septum::internal::fold<Total>(first, last, at, combine);
                                             });
      });
    }
  };

  struct DeviceRunLengthEncode {
    static hipError_t Encode(
        SEPTUM_CUB_STORAGE, auto input, auto unique, auto lengths, auto runs, size_t size, SEPTUM_CUB_STREAM) {
      return DeviceReduce::ReduceByKey(storage, bytes, input, unique, ConstantInputIterator<size_t>(1), lengths, runs,
                                       Sum(), size, stream);
    }
  };
}  // namespace hipcub
