#pragma once

#include "HeterogeneousCore/HIPRuntime/libraries/Folds.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/Operators.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/Device.h"

namespace hipcub {
  namespace detail {
    /// Those that are not chosen are dropped, or fill the output from its end.
    template <bool keepsOthers, class Input>
    hipError_t select(
        SEPTUM_CUB_STORAGE, Input input, auto output, auto count, size_t size, hipStream_t stream, auto isChosen) {
      return queue(storage, bytes, stream, [=]() mutable {
        size_t chosen = 0;
        for (size_t i = 0; i < size; ++i) {
          ValueOf<Input> value = input[i];
          if (isChosen(i, value)) {
            output[chosen++] = value;
          } else if (keepsOthers) {
            output[size - 1 - (i - chosen)] = value;
          }
        }
        *count = chosen;
      });
    }

    template <bool keepsOthers>
    struct Selection {
      static hipError_t Flagged(SEPTUM_CUB_STORAGE,
                                auto input,
                                auto flags,
                                auto output,
                                Iterator auto count,
                                size_t size,
                                SEPTUM_CUB_STREAM) {
        auto const isFlagged = [flag = valuesOf(flags)](size_t i, auto&) { return bool(flag(i)); };
        return select<keepsOthers>(storage, bytes, input, output, count, size, stream, isFlagged);
      }
      static hipError_t
      If(SEPTUM_CUB_STORAGE, auto input, auto output, Iterator auto count, size_t size, auto holds, SEPTUM_CUB_STREAM) {
        auto const isChosen = [holds](size_t, auto& value) mutable { return holds(value); };
        return select<keepsOthers>(storage, bytes, input, output, count, size, stream, isChosen);
      }
    };
  }  // namespace detail

  struct DevicePartition : detail::Selection<true> {};

  struct DeviceSelect : detail::Selection<false> {
    using Selection::Flagged;
    using Selection::If;

    // In place.
    static hipError_t Flagged(SEPTUM_CUB_STORAGE, auto data, auto flags, auto count, size_t size, SEPTUM_CUB_STREAM) {
      return Flagged(storage, bytes, data, flags, data, count, size, stream);
    }
    static hipError_t If(SEPTUM_CUB_STORAGE, auto data, auto count, size_t size, auto holds, SEPTUM_CUB_STREAM) {
      return If(storage, bytes, data, data, count, size, holds, stream);
    }

    static hipError_t UniqueByKey(SEPTUM_CUB_STORAGE,
                                  auto keys,
                                  auto values,
                                  auto keysOut,
                                  auto valuesOut,
                                  auto count,
                                  size_t size,
                                  SEPTUM_CUB_STREAM) {
      return detail::queue(storage, bytes, stream, [=]() mutable {
        *count = septum::internal::forEachRun(detail::valuesOf(keys), size, Equality(),
                                              [&](size_t run, size_t first, size_t) {
                                                keysOut[run] = keys[first];
                                                valuesOut[run] = values[first];
                                              });
      });
    }
    static hipError_t Unique(SEPTUM_CUB_STORAGE, auto input, auto output, auto count, size_t size, SEPTUM_CUB_STREAM) {
      return UniqueByKey(storage, bytes, input, input, output, DiscardOutputIterator<>(), count, size, stream);
    }
  };
}  // namespace hipcub
