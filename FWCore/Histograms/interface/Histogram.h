#pragma once

#include <initializer_list>
#include <iterator>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "FWCore/Histograms/interface/Axis.h"
#include "FWCore/Histograms/interface/detail/BookedHistogram.h"

namespace septum {

  struct HistogramOptions {
    std::string title = {};
    /// The names of further weights, each of which gives a histogram of its own.
    std::vector<std::string> variations = {};
  };

  /// A histogram whose number of axes is chosen at run time. It is a handle: the job keeps the contents, and writes
  /// them to the file of the TFileService. Any number of threads may fill it at once.
  class AnyHistogram {
  public:
    /// It lies in the folder of the calling module, unless its name begins with `/`.
    AnyHistogram(std::string name, std::vector<Axis> axes, HistogramOptions options = {});

    /// Takes an array for each axis, and arrays of weights: none, the nominal ones, or those and each variation's.
    void fillArrays(std::span<std::span<double const> const> coordinates,
                    std::span<std::span<double const> const> weights = {}) const;

    /// For the libraries that fill it elsewhere.
    internal::BookedHistogram& booked() const { return *booked_; }

  protected:
    void requireVariations(std::size_t given) const {
      if (given != booked_->layout().variations) [[unlikely]]
        refuseVariations(given);
    }

  private:
    [[noreturn]] void refuseVariations(std::size_t given) const;

    std::shared_ptr<internal::BookedHistogram> booked_;
  };

  /// A histogram with one to three axes, usually a member of a module:
  ///
  ///     septum::Histogram<1> pt_{"pt", {100, 0, 200, "pT (GeV)"}};
  template <std::size_t axes, class = typename internal::AxisIndices<axes>::type>
  class Histogram;

  template <std::size_t axes, std::size_t... axis>
  class Histogram<axes, std::index_sequence<axis...>> : public AnyHistogram {
    static_assert(axes >= 1 && axes <= internal::CellLayout::mostAxes, "A histogram has one to three axes.");
    template <std::size_t>
    using AxisAt = Axis;

  public:
    Histogram(std::string name, AxisAt<axis>... each, HistogramOptions options = {})
        : AnyHistogram(std::move(name), {std::move(each)...}, std::move(options)) {}

    /// Takes a value for each axis.
    void fill(internal::Coordinate<axis>... values) const {
      booked().copyToFill()[layout().countOf(layout().cellAt(values...))] += 1;
    }

    /// Every variation gets this weight too.
    void fill(internal::Coordinate<axis>... values, double weight) const {
      layout().template fill<internal::PlainAdd>(booked().copyToFill(), layout().cellAt(values...), weight);
    }

    /// `varied` has the whole weight of each variation, in braces or as any range.
    template <class Weights = std::initializer_list<double>>
    void fill(internal::Coordinate<axis>... values, double weight, Weights const& varied) const {
      requireVariations(std::size(varied));
      layout().template fill<internal::PlainAdd>(booked().copyToFill(), layout().cellAt(values...), weight, varied);
    }

  private:
    internal::CellLayout const& layout() const { return booked().layout(); }
  };

}  // namespace septum
