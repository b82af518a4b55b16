#pragma once

#include <optional>

#include "HeterogeneousCore/HIPRuntime/libraries/Folds.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/Operators.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/Device.h"

namespace hipcub {
  struct DeviceScan {
    template <class Input, class Equal = Equality>
    static hipError_t InclusiveScanByKey(SEPTUM_CUB_STORAGE,
                                         auto keys,
                                         Input input,
                                         auto output,
                                         auto combine,
                                         size_t size,
                                         Equal equal = {},
                                         SEPTUM_CUB_STREAM) {
      return scanRuns<detail::ValueOf<Input>>(storage, bytes, keys, input, output, combine, std::nullopt, size, equal,
                                              stream);
    }
    template <class T, class Equal = Equality>
    static hipError_t ExclusiveScanByKey(SEPTUM_CUB_STORAGE,
                                         auto keys,
                                         auto input,
                                         auto output,
                                         auto combine,
                                         T initial,
                                         size_t size,
                                         Equal equal = {},
                                         SEPTUM_CUB_STREAM) {
      return scanRuns<T>(storage, bytes, keys, input, output, combine, initial, size, equal, stream);
    }
    template <class Equal = Equality>
    static hipError_t InclusiveSumByKey(
        SEPTUM_CUB_STORAGE, auto keys, auto input, auto output, size_t size, Equal equal = {}, SEPTUM_CUB_STREAM) {
      return InclusiveScanByKey(storage, bytes, keys, input, output, Sum(), size, equal, stream);
    }
    template <class Input, class Equal = Equality>
    static hipError_t ExclusiveSumByKey(
        SEPTUM_CUB_STORAGE, auto keys, Input input, auto output, size_t size, Equal equal = {}, SEPTUM_CUB_STREAM) {
      return ExclusiveScanByKey(storage, bytes, keys, input, output, Sum(), detail::ValueOf<Input>{}, size, equal,
                                stream);
    }

    static hipError_t InclusiveScan(
        SEPTUM_CUB_STORAGE, auto input, detail::Iterator auto output, auto combine, size_t size, SEPTUM_CUB_STREAM) {
      return InclusiveScanByKey(storage, bytes, OneKey(0), input, output, combine, size, Equality(), stream);
    }
    static hipError_t ExclusiveScan(
        SEPTUM_CUB_STORAGE, auto input, auto output, auto combine, auto initial, size_t size, SEPTUM_CUB_STREAM) {
      return ExclusiveScanByKey(storage, bytes, OneKey(0), input, output, combine, initial, size, Equality(), stream);
    }
    static hipError_t InclusiveSum(
        SEPTUM_CUB_STORAGE, auto input, detail::Iterator auto output, size_t size, SEPTUM_CUB_STREAM) {
      return InclusiveSumByKey(storage, bytes, OneKey(0), input, output, size, Equality(), stream);
    }
    static hipError_t ExclusiveSum(
        SEPTUM_CUB_STORAGE, auto input, detail::Iterator auto output, size_t size, SEPTUM_CUB_STREAM) {
      return ExclusiveSumByKey(storage, bytes, OneKey(0), input, output, size, Equality(), stream);
    }

    // In place.
    static hipError_t InclusiveScan(SEPTUM_CUB_STORAGE, auto data, auto combine, size_t size, SEPTUM_CUB_STREAM) {
      return InclusiveScan(storage, bytes, data, data, combine, size, stream);
    }
    static hipError_t ExclusiveScan(
        SEPTUM_CUB_STORAGE, auto data, auto combine, auto initial, size_t size, SEPTUM_CUB_STREAM) {
      return ExclusiveScan(storage, bytes, data, data, combine, initial, size, stream);
    }
    static hipError_t InclusiveSum(SEPTUM_CUB_STORAGE, auto data, size_t size, SEPTUM_CUB_STREAM) {
      return InclusiveSum(storage, bytes, data, data, size, stream);
    }
    static hipError_t ExclusiveSum(SEPTUM_CUB_STORAGE, auto data, size_t size, SEPTUM_CUB_STREAM) {
      return ExclusiveSum(storage, bytes, data, data, size, stream);
    }

  private:
    using OneKey = ConstantInputIterator<int>;

    /// Exclusive if there is an `initial` value.
    template <class T, class Input, class Combine>
    static hipError_t scanRuns(SEPTUM_CUB_STORAGE,
                               auto keys,
                               Input input,
                               auto output,
                               Combine combine,
                               std::optional<T> initial,
                               size_t size,
                               auto equal,
                               hipStream_t stream) {
      using Total = detail::Accumulator<Combine, T, detail::ValueOf<Input>>;
      return detail::queue(storage, bytes, stream, [=]() mutable {
        septum::internal::forEachRun(detail::valuesOf(keys), size, equal, [&](size_t, size_t first, size_t last) {
          auto const put = [&](size_t i, Total const& value) { output[first + i] = value; };
          septum::internal::scan<Total>(initial, !initial, last - first, detail::valuesOf(input, first), put, combine);
        });
      });
    }
  };
}  // namespace hipcub
