#include "FWCore/RootIO/bin/JoinedAxis.h"

#include <THashList.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <sstream>

#include "FWCore/RootIO/bin/Refusal.h"

namespace septum::internal::merging {

  namespace {
    /// As a part of a bin's width: edges that were reached by different sums differ in their last digits.
    constexpr double edgeTolerance = 1e-6;

    std::vector<int> samePlaces(Binning const& axis) {
      std::vector<int> places(axis.labels.size());
      std::iota(places.begin(), places.end(), 0);
      return places;
    }

    double widthOf(Binning const& axis) { return (axis.edges.back() - axis.edges.front()) / axis.bins(); }

    std::string describeBins(Binning const& axis) {
      std::ostringstream text;
      text << axis.bins() << (axis.isEven ? "" : " uneven") << " bins from " << axis.edges.front() << " to "
           << axis.edges.back();
      return text.str();
    }

    std::optional<std::string> repeatedLabel(Binning const& axis) {
      std::set<std::string> seen;
      for (auto const& label : axis.labels)
        if (!label.empty() && !seen.insert(label).second)
          return label;
      return std::nullopt;
    }

    /// For equal edges, where one axis at most adds labels that the other has not set yet.
    std::optional<JoinedAxis> joinInPlace(FilledAxis const& earlier, FilledAxis const& later) {
      if (!earlier.hasSameEdges(later))
        return std::nullopt;
      Binning joined = earlier;
      for (std::size_t bin = 0; bin != joined.labels.size(); ++bin)
        if (joined.labels[bin].empty())
          joined.labels[bin] = later.labels[bin];
        else if (!later.labels[bin].empty() && later.labels[bin] != joined.labels[bin])
          return std::nullopt;
      if (repeatedLabel(joined) && !repeatedLabel(earlier) && !repeatedLabel(later))
        return std::nullopt;
      return JoinedAxis{joined, samePlaces(earlier), samePlaces(later)};
    }

    bool hasSpareBin(Binning const& axis) { return axis.labels[axis.bins()].empty(); }

    void setBinCount(Binning& axis, int count) {
      if (!axis.isEven)
        throw Refusal("its labels need more bins than its uneven axis has");
      axis.setEven(count, axis.edges.front(), axis.edges.front() + count * widthOf(axis));
    }

    JoinedAxis joinByLabel(FilledAxis const& earlier, FilledAxis const& later) {
      for (Binning const* axis : {&earlier, &later})
        if (auto const label = repeatedLabel(*axis))
          throw Refusal("its labels differ, and '" + *label + "' is on several bins, so they cannot be matched");
      JoinedAxis joined{earlier, samePlaces(earlier), samePlaces(later)};
      Binning& axis = joined.binning;
      if (later.bins() > axis.bins())
        setBinCount(axis, later.bins());

      std::map<std::string, int> places;
      std::set<int> taken;
      for (int bin = 1; bin <= earlier.bins(); ++bin) {
        places[earlier.labels[bin]] = bin;
        if (!earlier.labels[bin].empty() || earlier.isFilled[bin])
          taken.insert(bin);
      }
      for (int bin = 1; bin <= later.bins(); ++bin)
        if (later.labels[bin].empty() && later.isFilled[bin]) {
          if (!earlier.hasSameEdges(later) || !earlier.labels[bin].empty())
            throw Refusal("its labels differ, and bin " + std::to_string(bin) + " is filled but has none");
          taken.insert(bin);
        }
      // Filling by label doubles a full axis. One that has no spare bin was booked so, or has been deflated.
      bool const doubles = axis.canExtend && (hasSpareBin(earlier) || hasSpareBin(later));
      for (int bin = 1, firstFree = 1; bin <= later.bins(); ++bin) {
        std::string const& label = later.labels[bin];
        if (label.empty())
          continue;
        if (!places.contains(label)) {
          while (taken.contains(firstFree))
            ++firstFree;
          int const place = taken.contains(bin) ? firstFree : bin;
          if (place > axis.bins())
            setBinCount(axis, doubles ? 2 * axis.bins() : place);
          axis.labels[place] = label;
          taken.insert(places[label] = place);
        }
        joined.fromLater[bin] = places[label];
        joined.movesContents |= places[label] != bin;
      }
      joined.fromEarlier.back() = joined.fromLater.back() = axis.bins() + 1;
      return joined;
    }

    /// Nothing if a filled bin would be divided, or lies outside.
    std::optional<std::vector<int>> placesIn(Binning const& wide, FilledAxis const& axis) {
      std::vector<int> places(axis.labels.size());
      places.back() = wide.bins() + 1;
      auto const position = [&](double edge) { return (edge - wide.edges.front()) / widthOf(wide); };
      for (int bin = 1; bin <= axis.bins(); ++bin) {
        if (!axis.isFilled[bin])
          continue;
        double const low = position(axis.edges[bin - 1]), high = position(axis.edges[bin]);
        double const place = std::floor((low + high) / 2), slack = edgeTolerance * (high - low);
        if (place < 0 || place >= wide.bins() || low < place - slack || high > place + 1 + slack)
          return std::nullopt;
        places[bin] = static_cast<int>(place) + 1;
      }
      return places;
    }

    /// What filling `axis` with the contents of `other` would make of it.
    Binning doubledOver(Binning axis, FilledAxis const& other) {
      double low = axis.edges.front(), high = axis.edges.back();
      for (int bin = 1; bin <= other.bins(); ++bin) {
        double const centre = std::midpoint(other.edges[bin - 1], other.edges[bin]);
        while (other.isFilled[bin] && centre < low)
          low -= high - low;
        while (other.isFilled[bin] && centre >= high)
          high += high - low;
      }
      axis.setEven(axis.bins(), low, high);
      return axis;
    }

    /// With further bins of the same width.
    Binning widenedOver(Binning axis, Binning const& other) {
      double const width = widthOf(axis), low = axis.edges.front(), high = axis.edges.back();
      auto const binsFor = [&](double gap) { return std::max(0., std::ceil(gap / width - edgeTolerance)); };
      double const below = binsFor(low - other.edges.front()), above = binsFor(other.edges.back() - high);
      constexpr double mostAdded = 1e6;
      if (below + above <= mostAdded)
        axis.setEven(axis.bins() + static_cast<int>(below + above), low - below * width, high + above * width);
      return axis;
    }

    std::optional<JoinedAxis> joinByExtending(FilledAxis const& earlier, FilledAxis const& later) {
      auto const isExtendable = [](Binning const& axis) { return axis.canExtend && axis.isEven && widthOf(axis) > 0; };
      if (!isExtendable(earlier) || !isExtendable(later))
        return std::nullopt;
      // The first is the single job's axis, unless that depends on the order of the values.
      for (Binning const& wide : {doubledOver(earlier, later), doubledOver(later, earlier), widenedOver(earlier, later),
                                  widenedOver(later, earlier)})
        if (auto const first = placesIn(wide, earlier), second = placesIn(wide, later); first && second)
          return JoinedAxis{wide, *first, *second};
      throw Refusal("its axis has been extended to " + describeBins(earlier) + " and to " + describeBins(later) +
                    ", whose edges do not meet. Book it with a range that holds all values");
    }
  }  // namespace

  Binning::Binning(TAxis const& axis)
      : labels(axis.GetNbins() + 2), canExtend(axis.CanExtend()), isEven(!axis.IsVariableBinSize()) {
    for (int bin = 1; bin <= axis.GetNbins(); ++bin)
      edges.push_back(axis.GetBinLowEdge(bin));
    edges.push_back(axis.GetXmax());
    // GetBinLabel would search the list for each bin.
    if (TCollection const* const given = axis.GetLabels())
      for (TObject const* label : *given)
        if (unsigned const bin = label->GetUniqueID(); bin >= 1 && bin < edges.size())
          labels[bin] = label->GetName();
  }

  bool Binning::hasLabels() const {
    return std::ranges::any_of(labels, [](auto const& label) { return !label.empty(); });
  }

  bool Binning::hasSameEdges(Binning const& other) const {
    if (bins() != other.bins())
      return false;
    for (int bin = 0; bin != bins(); ++bin)
      for (int const edge : {bin, bin + 1})
        if (edges[edge] != other.edges[edge] &&
            !(std::abs(edges[edge] - other.edges[edge]) < edgeTolerance * (edges[bin + 1] - edges[bin])))
          return false;
    return true;
  }

  void Binning::setEven(int count, double low, double high) {
    edges.resize(count + 1);
    for (int edge = 0; edge != count; ++edge)
      edges[edge] = low + edge * (high - low) / count;
    edges.back() = high;
    labels.resize(count + 2);
  }

  void Binning::applyTo(TAxis& axis) const {
    Binning const before(axis);
    if (!hasSameEdges(before))
      axis.Set(bins(), edges.front(), edges.back());
    for (int bin = 1; bin <= bins(); ++bin)
      if (!labels[bin].empty() && (bin > before.bins() || before.labels[bin].empty()))
        axis.SetBinLabel(bin, labels[bin].c_str());
  }

  JoinedAxis joinAxes(FilledAxis const& earlier, FilledAxis const& later) {
    if (auto joined = joinInPlace(earlier, later))
      return *joined;
    if (earlier.hasLabels() || later.hasLabels())
      return joinByLabel(earlier, later);
    if (auto joined = joinByExtending(earlier, later))
      return *joined;
    throw Refusal("its axis has " + describeBins(later) + ", and before that other edges: " + describeBins(earlier));
  }

}  // namespace septum::internal::merging
