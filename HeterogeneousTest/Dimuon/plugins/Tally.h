#pragma once

#include <cstdio>

#include "HeterogeneousTest/Dimuon/plugins/Muon.h"

namespace septum::dimuon {

  /// The numbers of events and pairs, and the pairs' mean mass. Each stream has one, on a cache line of its own.
  class alignas(64) Tally {
  public:
    void add(double mass) {
      ++events_;
      if (mass != noPair) {
        ++pairs_;
        massSum_ += mass;
      }
    }

    void add(Tally const& other) {
      events_ += other.events_;
      pairs_ += other.pairs_;
      massSum_ += other.massSum_;
    }

    void print() const {
      std::printf("dimuon: %llu events, %llu pairs", events_, pairs_);
      if (pairs_ != 0) {
        std::printf(", mean mass %.2f GeV", massSum_ / static_cast<double>(pairs_));
      }
      std::printf("\n");
    }

  private:
    unsigned long long events_ = 0;
    unsigned long long pairs_ = 0;
    double massSum_ = 0;
  };

}  // namespace septum::dimuon
