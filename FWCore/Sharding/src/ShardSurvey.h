#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "FWCore/Engine/interface/SeekableSource.h"
#include "FWCore/Framework/interface/InputSource.h"

namespace septum::internal {

  /// Where a shard begins: how many events come before it, and how many runs and lumis have ended by then.
  struct Cut {
    std::uint64_t events = 0, runs = 0, lumis = 0;
    bool dividesRun = false, dividesLumi = false;
  };

  /// Decides where a job is cut into shards, and writes that to a JSON file. It is the whole work of a job with no
  /// modules, in a process of its own, since a source cannot in general be rewound.
  class ShardSurvey {
  public:
    explicit ShardSurvey(edm::ParameterSet const& parameters);

    /// Looks only near the cuts. False if the source cannot seek, and must be walked through instead.
    bool takeBySeeking(edm::InputSource& source, std::uint64_t maxEvents) const;

    /// While walking: a run or lumi begins after so many events.
    void noteBegin(std::uint64_t events, bool isRun) { begins_.push_back({events, isRun}); }
    void endWalk(std::uint64_t events) const;

  private:
    struct Begin {
      std::uint64_t events;
      bool isRun;
    };
    using Begins = std::vector<Begin>;

    /// The even cut, and how far it may move to reach a lumi's boundary.
    struct Window {
      std::uint64_t nearestIn(Begins const& begins) const;

      std::uint64_t even, slack;
    };

    Window windowOf(unsigned cut, std::uint64_t events) const;
    static Begins beginsNear(Window const& window, edm::InputSource& source, SourceIndex const& index);
    static Cut cutAt(std::uint64_t events, edm::InputSource& source, SourceIndex const& index);
    void write(std::uint64_t events, std::vector<Cut> const& cuts, SourceIndex const* index) const;

    std::string file_;
    unsigned shards_, firstCut_, lastCut_;
    Begins begins_;
  };

}  // namespace septum::internal
