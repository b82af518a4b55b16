#include "FWCore/Scheduler/src/Stock.h"

#include <array>

namespace septum::internal {

  namespace {
    constexpr std::size_t mostInStock = 31;
  }

  void Stock::refill(Feed& feed) {
    next_ = count_ = 0;
    std::size_t const wanted = worthReading();
    if (wanted > 0) {
      while (stores_.size() < wanted) {
        stores_.push_back(runtime_.schedule.catalog.makeStore(edm::InEvent));
        stores_.back()->index = stream_;
      }
      std::array<ProductStore*, mostInStock> empty;
      for (std::size_t i = 0; i < wanted; ++i)
        empty[i] = stores_[i].get();
      count_ = feed.read(std::span(empty).first(wanted), stream_);
    }
    timedEvents_ += 1 + count_;
  }

  std::size_t Stock::worthReading() {
    if (runtime_.options.sharing == Sharing::AtRandom)
      return timedEvents_ % 4;
    // Slow to begin and quick to stop, since no other stream can help with events that turn out to be heavy.
    constexpr std::size_t eventsToJudge = 256;
    constexpr std::chrono::microseconds light(4);
    if (areLight_ || timedEvents_ >= eventsToJudge) {
      auto const now = Clock::now();
      areLight_ = now - std::exchange(timedFrom_, now) < light * std::exchange(timedEvents_, 0);
    }
    return areLight_ ? mostInStock : 0;
  }

}  // namespace septum::internal
