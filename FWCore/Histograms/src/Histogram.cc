#include "FWCore/Histograms/interface/Histogram.h"

#include <algorithm>

#include "FWCore/Histograms/interface/detail/HistogramBook.h"
#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum {

  namespace {
    /// Two underscores join a name to its variation's, and the file's own objects begin with one.
    bool isPlainName(std::string const& name) {
      auto const isAllowed = [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '.' ||
               c == '+' || c == '-';
      };
      return !name.empty() && std::ranges::all_of(name, isAllowed) && name.front() != '_' && name.front() != '.' &&
             name.back() != '_' && name.find("__") == std::string::npos;
    }

    void checkNames(internal::HistogramDefinition const& definition) {
      auto const& [module, name, title, axes, variations] = definition;
      auto parts = internal::split(std::string_view(name).substr(name.starts_with('/') ? 1 : 0), '/');
      parts.insert(parts.end(), variations.begin(), variations.end());
      if (auto const bad = std::ranges::find_if_not(parts, isPlainName); bad != parts.end())
        throw edm::Exception(edm::errors::Configuration)
            << definition.subject() << " uses the name '" << *bad
            << "'. A name is made of letters, digits, '.', '+', '-' and single '_' between those, and does not begin "
               "with '.'. Other text can go in the title.";
      for (auto const& variation : variations)
        if (std::ranges::count(variations, variation) > 1)
          throw edm::Exception(edm::errors::Configuration)
              << definition.subject() << " has the variation '" << variation << "' twice.";
    }
  }  // namespace

  AnyHistogram::AnyHistogram(std::string name, std::vector<Axis> axes, HistogramOptions options) {
    auto const* const module = internal::currentCall ? internal::currentCall->module : nullptr;
    internal::HistogramDefinition definition{module ? module->moduleLabel() : "", std::move(name),
                                             std::move(options.title), std::move(axes), std::move(options.variations)};
    checkNames(definition);
    booked_ = internal::HistogramBook::book(std::move(definition));
  }

  void AnyHistogram::fillArrays(std::span<std::span<double const> const> coordinates,
                                std::span<std::span<double const> const> weights) const {
    auto const& definition = booked_->definition();
    if (coordinates.size() != definition.axes.size())
      throw edm::Exception(edm::errors::LogicError) << definition.subject() << " has " << definition.axes.size()
                                                    << " axes, but is given values for " << coordinates.size() << '.';
    if (weights.size() > 1)
      requireVariations(weights.size() - 1);
    std::size_t const rows = coordinates[0].size();
    for (auto const arrays : {coordinates, weights})
      for (auto const array : arrays)
        if (array.size() != rows)
          throw edm::Exception(edm::errors::LogicError)
              << definition.subject() << " is given arrays of " << rows << " and of " << array.size() << " numbers.";

    internal::CellLayout const& layout = booked_->layout();
    double* const copy = booked_->copyToFill();
    std::vector<double> varied(layout.variations);
    for (std::size_t row = 0; row < rows; ++row) {
      unsigned cell = 0;
      for (std::size_t axis = coordinates.size(); axis-- > 0;)
        cell = cell * (layout.axes[axis].bins + 2) + layout.axes[axis].find(coordinates[axis][row]);
      if (weights.empty()) {
        copy[layout.countOf(cell)] += 1;
      } else if (weights.size() == 1) {
        layout.fill<internal::PlainAdd>(copy, cell, weights[0][row]);
      } else {
        std::ranges::transform(weights.subspan(1), varied.begin(), [row](auto array) { return array[row]; });
        layout.fill<internal::PlainAdd>(copy, cell, weights[0][row], varied);
      }
    }
  }

  void AnyHistogram::refuseVariations(std::size_t given) const {
    auto const& definition = booked_->definition();
    throw edm::Exception(edm::errors::LogicError) << definition.subject() << " has " << definition.variations.size()
                                                  << " variations, but is filled with " << given << " varied weights.";
  }

}  // namespace septum
