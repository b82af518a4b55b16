#pragma once

#include <concepts>
#include <string>
#include <utility>
#include <vector>

namespace septum {

  /// The bins of a histogram in one direction. A bin includes its lower edge. Two more bins take what is below and
  /// above the range, and NaN counts as above.
  class Axis {
  public:
    /// Bins of equal width.
    template <std::integral Count>
    Axis(Count bins, double low, double high, std::string label = {})
        : Axis(equalEdges(static_cast<long long>(bins), low, high), std::move(label)) {
      isRegular_ = true;
    }
    /// The edges must be finite, and increase.
    Axis(std::vector<double> edges, std::string label = {});

    unsigned bins() const { return static_cast<unsigned>(edges_.size() - 1); }
    std::vector<double> const& edges() const { return edges_; }
    bool isRegular() const { return isRegular_; }
    std::string const& label() const { return label_; }

    bool operator==(Axis const&) const = default;

  private:
    static std::vector<double> equalEdges(long long bins, double low, double high);

    std::vector<double> edges_;
    std::string label_;
    bool isRegular_ = false;
  };

}  // namespace septum
