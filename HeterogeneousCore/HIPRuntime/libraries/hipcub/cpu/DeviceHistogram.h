#pragma once

#include <algorithm>
#include <array>
#include <utility>

#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/Device.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/Traits.h"

namespace hipcub {
  namespace detail {
    // `binOf` gives -1 for a sample outside all bins.
    template <class Level>
    struct EvenBins {
      template <class Sample>
      int binOf(Sample given) const {
        using T = std::common_type_t<Widened<Sample>, Widened<Level>>;
        T const sample = given, low = lower, high = upper;
        if (!(sample >= low && sample < high)) {
          return -1;
        }
        if constexpr (std::is_integral_v<T>) {
          return static_cast<int>((__int128_t{sample} - low) * count / (__int128_t{high} - low));
        } else {
          return std::min(static_cast<int>((sample - low) * (static_cast<T>(count) / (high - low))), count - 1);
        }
      }

      int count;
      Level lower, upper;
    };

    template <class Level>
    struct RangeBins {
      template <class Sample>
      int binOf(Sample sample) const {
        auto const bin = std::upper_bound(levels, levels + count + 1, static_cast<Level>(sample)) - levels - 1;
        return bin < count ? static_cast<int>(bin) : -1;
      }

      int count;
      Level const* levels;
    };

    struct Region {
      size_t width, rows = 1, rowBytes = 0;
    };

    /// `binsOf(channel)` and the array `histograms` are the host's.
    template <int channels, int active, class Samples, class Counter, class BinsOf>
    hipError_t fillHistograms(SEPTUM_CUB_STORAGE,
                              Samples samples,
                              Counter* const* histograms,
                              BinsOf binsOf,
                              Region region,
                              hipStream_t stream) {
      std::array<std::pair<Counter*, decltype(binsOf(0))>, active> targets;
      for (int channel = 0; channel < active; ++channel) {
        targets[channel] = {histograms[channel], binsOf(channel)};
      }
      return queueSegments(storage, bytes, stream, active, [=](size_t channel) {
        auto const& [counts, bins] = targets[channel];
        std::fill_n(counts, bins.count, Counter{});
        for (size_t row = 0; row < region.rows; ++row) {
          auto const sample = valuesOf(samples, row * (region.rowBytes / sizeof(ValueOf<Samples>)) + channel);
          for (size_t pixel = 0; pixel < region.width; ++pixel) {
            if (int const bin = bins.binOf(sample(pixel * channels)); bin >= 0) {
              ++counts[bin];
            }
          }
        }
      });
    }
  }  // namespace detail

// Each function takes a number of pixels, or a region's width, its rows and the bytes from one to the next.
#define SEPTUM_CUB_HISTOGRAMS(region, ...)                                                                             \
  template <int channels, int active, class Level>                                                                     \
  static hipError_t MultiHistogramEven(SEPTUM_CUB_STORAGE, auto samples, auto* const* histograms, int const* levels,   \
                                       Level const* lower, Level const* upper, __VA_ARGS__, SEPTUM_CUB_STREAM) {       \
    auto const binsOf = [&](int i) { return detail::EvenBins<Level>{levels[i] - 1, lower[i], upper[i]}; };             \
    return detail::fillHistograms<channels, active>(storage, bytes, samples, histograms, binsOf, region, stream);      \
  }                                                                                                                    \
  template <int channels, int active, class Level>                                                                     \
  static hipError_t MultiHistogramRange(SEPTUM_CUB_STORAGE, auto samples, auto* const* histograms, int const* levels,  \
                                        Level* const* edges, __VA_ARGS__, SEPTUM_CUB_STREAM) {                         \
    auto const binsOf = [&](int i) { return detail::RangeBins<std::remove_const_t<Level>>{levels[i] - 1, edges[i]}; }; \
    return detail::fillHistograms<channels, active>(storage, bytes, samples, histograms, binsOf, region, stream);      \
  }                                                                                                                    \
  template <class Level>                                                                                               \
  static hipError_t HistogramEven(SEPTUM_CUB_STORAGE, auto samples, auto* histogram, int levels, Level lower,          \
                                  Level upper, __VA_ARGS__, SEPTUM_CUB_STREAM) {                                       \
    auto const binsOf = [&](int) { return detail::EvenBins<Level>{levels - 1, lower, upper}; };                        \
    return detail::fillHistograms<1, 1>(storage, bytes, samples, &histogram, binsOf, region, stream);                  \
  }                                                                                                                    \
  template <class Level>                                                                                               \
  static hipError_t HistogramRange(SEPTUM_CUB_STORAGE, auto samples, auto* histogram, int levels, Level const* edges,  \
                                   __VA_ARGS__, SEPTUM_CUB_STREAM) {                                                   \
    auto const binsOf = [&](int) { return detail::RangeBins<Level>{levels - 1, edges}; };                              \
    return detail::fillHistograms<1, 1>(storage, bytes, samples, &histogram, binsOf, region, stream);                  \
  }

  struct DeviceHistogram {
    SEPTUM_CUB_HISTOGRAMS(detail::Region{pixels}, size_t pixels)
    SEPTUM_CUB_HISTOGRAMS((detail::Region{width, rows, rowBytes}), size_t width, size_t rows, size_t rowBytes)
  };
#undef SEPTUM_CUB_HISTOGRAMS
}  // namespace hipcub
