#pragma once

#include <TAxis.h>

#include <string>
#include <vector>

namespace septum::internal::merging {

  /// One axis of a histogram. Bins are counted as ROOT does, from the underflow to the overflow.
  struct Binning {
    explicit Binning(TAxis const& axis);

    int bins() const { return static_cast<int>(edges.size()) - 1; }
    bool hasLabels() const;
    bool hasSameEdges(Binning const& other) const;
    bool isSame(Binning const& other) const { return hasSameEdges(other) && labels == other.labels; }
    /// Replaces the edges with equal steps. Labels stay at their bins.
    void setEven(int count, double low, double high);
    void applyTo(TAxis& axis) const;

    std::vector<double> edges;
    /// For each bin; empty where it has none.
    std::vector<std::string> labels;
    bool canExtend, isEven;
  };

  /// An axis on its way into a sum.
  struct FilledAxis : Binning {
    using Binning::Binning;

    std::vector<bool> isFilled = std::vector<bool>(labels.size());
  };

  struct JoinedAxis {
    Binning binning;
    /// Where each bin of the two axes goes. That of an empty bin means nothing.
    std::vector<int> fromEarlier, fromLater;
    /// Whether contents now lie at other coordinates than they were filled at.
    bool movesContents = false;
  };

  /// Throws Refusal if no axis can hold the contents of both exactly.
  JoinedAxis joinAxes(FilledAxis const& earlier, FilledAxis const& later);

}  // namespace septum::internal::merging
