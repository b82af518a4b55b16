#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

#include "HeterogeneousCore/AlpakaInterface/interface/OneToManyAssoc.h"
#include "HeterogeneousCore/AlpakaInterface/interface/alpakastdAlgorithm.h"

namespace septum::internal::portable {

  /// Of a pointer or a layout's column.
  template <class Values>
  struct ValuesInArray {
    ALPAKA_FN_ACC auto operator()(std::uint32_t i) const { return values[i]; }
    Values values;
  };

  template <class TView, class Function>
  struct ValuesOfRows {
    ALPAKA_FN_ACC auto operator()(std::uint32_t i) const { return function(view[i]); }
    TView view;
    Function function;
  };

  /// Counts or fills: histogram h gets the indices from offsets[h] up to offsets[h + 1].
  template <bool fills>
  struct HistogramPass {
    template <class TAcc, class Histo, class Values>
    ALPAKA_FN_ACC void operator()(
        TAcc const& acc, Histo* histo, std::uint32_t histograms, Values values, std::uint32_t const* offsets) const {
      for (std::uint32_t const i : ::alpaka::uniformElements(acc, offsets[0], offsets[histograms])) {
        auto const h =
            static_cast<std::uint32_t>(::alpaka_std::upper_bound(offsets, offsets + histograms, i) - offsets - 1);
        if constexpr (fills)
          histo->fill(acc, values(i), i, h);
        else
          histo->count(acc, values(i), h);
      }
    }
  };

  template <class TAcc, class Histo, class Values, class TQueue>
  void fillHistograms(Histo* histo,
                      typename Histo::View view,
                      std::uint32_t histograms,
                      Values values,
                      std::uint32_t const* offsets,
                      std::uint32_t total,
                      std::uint32_t threads,
                      TQueue& queue) {
    auto const workDiv =
        ::cms::alpakatools::make_workdiv<TAcc>(::cms::alpakatools::divide_up_by(total, threads), threads);
    Histo::template launchZero<TAcc>(view, queue);
    ::alpaka::exec<TAcc>(queue, workDiv, HistogramPass<false>{}, histo, histograms, values, offsets);
    Histo::template launchFinalize<TAcc>(view, queue);
    ::alpaka::exec<TAcc>(queue, workDiv, HistogramPass<true>{}, histo, histograms, values, offsets);
  }

}  // namespace septum::internal::portable

namespace cms::alpakatools {

  /// NHISTS histograms that hold up to SIZE indices of type I, binned by the highest of the low S bits of a T.
  template <class T,
            std::uint32_t NBINS,
            std::int64_t SIZE,
            std::uint32_t S = 8 * sizeof(T),
            class I = std::uint32_t,
            std::uint32_t NHISTS = 1>
  class HistoContainer : public OneToManyAssocRandomAccess<I, NHISTS * NBINS + 1, SIZE> {
    static constexpr std::uint32_t binBits = std::bit_width(NBINS - 1);
    static_assert(NBINS > 0 && binBits <= S && S <= 8 * sizeof(T), "S bits of a T cannot tell so many bins apart");

  public:
    using Base = OneToManyAssocRandomAccess<I, NHISTS * NBINS + 1, SIZE>;
    using UT = std::make_unsigned_t<T>;

    ALPAKA_FN_HOST_ACC static constexpr std::uint32_t sizeT() { return S; }
    ALPAKA_FN_HOST_ACC static constexpr std::uint32_t nbins() { return NBINS; }
    ALPAKA_FN_HOST_ACC static constexpr std::uint32_t nbits() { return binBits; }
    ALPAKA_FN_HOST_ACC static constexpr std::uint32_t nhists() { return NHISTS; }
    ALPAKA_FN_HOST_ACC static constexpr std::uint32_t totbins() { return NHISTS * NBINS + 1; }
    ALPAKA_FN_HOST_ACC static constexpr std::uint32_t histOff(std::uint32_t histogram) { return histogram * NBINS; }

    ALPAKA_FN_HOST_ACC static constexpr UT bin([[maybe_unused]] T value) {
      if constexpr (binBits == 0)
        return 0;
      else
        return static_cast<UT>(static_cast<UT>(value) >> (S - binBits) & ((std::uint64_t{1} << binBits) - 1));
    }

    template <class TAcc>
    ALPAKA_FN_ACC void count(TAcc const& acc, T value, std::uint32_t histogram = 0) {
      Base::count(acc, keyOf(value, histogram));
    }

    template <class TAcc>
    ALPAKA_FN_ACC void fill(TAcc const& acc, T value, I index, std::uint32_t histogram = 0) {
      Base::fill(acc, keyOf(value, histogram), index);
    }

  private:
    ALPAKA_FN_ACC static std::uint32_t keyOf(T value, std::uint32_t histogram) {
      auto const inHistogram = static_cast<std::uint32_t>(bin(value));
      ALPAKA_ASSERT_ACC(inHistogram < NBINS && histogram < NHISTS);
      return histOff(histogram) + inHistogram;
    }

    SEPTUM_DETAIL_MEMBERS("off, content", this->off, this->content);
  };

  // These run all passes. The values are in an array, or are a function of a view's rows.

  template <::alpaka::concepts::Acc TAcc, class Histo, class Values, class TQueue>
  void fillManyFromVector(Histo* histo,
                          typename Histo::View view,
                          std::uint32_t histograms,
                          Values values,
                          std::uint32_t const* offsets,
                          std::uint32_t total,
                          std::uint32_t threads,
                          TQueue& queue) {
    namespace portable = ::septum::internal::portable;
    portable::fillHistograms<TAcc>(histo, view, histograms, portable::ValuesInArray<Values>{values}, offsets, total,
                                   threads, queue);
  }

  template <::alpaka::concepts::Acc TAcc, class Histo, class TView, class Function, class TQueue>
  void fillManyFromVector(Histo* histo,
                          typename Histo::View view,
                          std::uint32_t histograms,
                          TView rows,
                          Function function,
                          std::uint32_t const* offsets,
                          std::uint32_t total,
                          std::uint32_t threads,
                          TQueue& queue) {
    namespace portable = ::septum::internal::portable;
    portable::ValuesOfRows<TView, Function> const values{rows, function};
    portable::fillHistograms<TAcc>(histo, view, histograms, values, offsets, total, threads, queue);
  }

  template <::alpaka::concepts::Acc TAcc, class Histo, class... Rest>
  void fillManyFromVector(Histo* histo, std::uint32_t histograms, Rest&&... rest) {
    fillManyFromVector<TAcc>(histo, typename Histo::View{histo}, histograms, rest...);
  }

  /// Calls `function(index)` over the value's bin, and `reach` bins on each side of it.
  template <class TAcc, class Histo, class T, class Function>
  ALPAKA_FN_ACC void forEachInBins(TAcc const&, Histo const& histo, T value, int reach, Function function) {
    int const bin = static_cast<int>(Histo::bin(value));
    auto const* const end = histo.end(idx_min(bin + reach, Histo::nbins() - 1));
    for (auto const* index = histo.begin(bin > reach ? bin - reach : 0); index < end; ++index)
      function(*index);
  }

  template <class Histo, class T, class Function>
  ALPAKA_FN_HOST_ACC void forEachInWindow(Histo const& histo,
                                          T low,
                                          std::type_identity_t<T> high,
                                          Function const& function) {
    auto const* const end = histo.end(Histo::bin(high));
    for (auto const* index = histo.begin(Histo::bin(low)); index < end; ++index)
      function(*index);
  }

}  // namespace cms::alpakatools
