#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace septum::internal {

  /// What one kind of work takes for each of its events.
  class CostEstimate {
  public:
    void note(double seconds, std::size_t events) {
      double const sample = seconds / double(events);
      // Quick to rise, since too large a group does more harm than too small a one.
      secondsEach_ = seen_ == 0 ? sample : std::max(sample, (sample + secondsEach_) / 2);
      seen_ += events;
    }

    /// For about a millisecond. It grows slowly, since a job's first events say little, and a short job needs all
    /// threads. A lone worker has nobody to share with, and only has to notice a signal soon enough.
    std::size_t groupSize(bool isLoneWorker) const {
      constexpr double largest = 65536;
      double const seconds = isLoneWorker ? 50e-3 : 1e-3, partOfSeen = isLoneWorker ? 1.0 : 1.0 / 32;
      double const size = std::min(seconds / std::max(secondsEach_, 1e-9), double(seen_) * partOfSeen);
      return static_cast<std::size_t>(std::clamp(size, 1.0, largest));
    }

    double secondsEach() const { return secondsEach_; }

    /// Whether very many events have shown that each takes only microseconds.
    bool isLight() const { return seen_ > 100'000 && secondsEach_ < 5e-6; }

    /// Whether so many events take less time than waking another thread does.
    bool isBrief(std::size_t events) const { return seen_ >= 64 && secondsEach_ * double(events) < 20e-6; }

  private:
    double secondsEach_ = 0;
    std::uint64_t seen_ = 0;
  };

}  // namespace septum::internal
