#pragma once

#include <chrono>
#include <memory>
#include <vector>

#include "FWCore/Scheduler/src/Feed.h"

namespace septum::internal {

  /// Events that a stream has read along with its current one. Light events are read several at a time, since passing
  /// the source from processor to processor for each would cost more than they do.
  class Stock {
  public:
    Stock(Runtime& runtime, edm::StreamID stream) : runtime_(runtime), stream_(stream) {}

    /// Needs the feed's gate, and an empty stock.
    void refill(Feed& feed);
    /// Exchanges the empty `store` for that of the next event, if there is one.
    bool take(std::unique_ptr<ProductStore>& store) {
      if (next_ == count_)
        return false;
      store.swap(stores_[next_++]);
      return true;
    }

  private:
    using Clock = std::chrono::steady_clock;

    std::size_t worthReading();

    Runtime& runtime_;
    edm::StreamID stream_;
    std::vector<std::unique_ptr<ProductStore>> stores_;
    std::size_t next_ = 0, count_ = 0;
    /// Since `timedFrom_`.
    std::size_t timedEvents_ = 0;
    Clock::time_point timedFrom_ = Clock::now();
    bool areLight_ = false;
  };

}  // namespace septum::internal
