#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "FWCore/Input/src/Chunk.h"
#include "FWCore/Input/src/EventNumbering.h"

namespace septum::internal {

  /// The chunks of one job. They are reused, so that their memory is allocated once.
  class ChunkPool {
  public:
    /// It comes back when its last reference is dropped: on any thread, and also when the pool is gone.
    std::shared_ptr<Chunk> take();

    std::shared_ptr<EventNumberDemand> const& eventNumberDemand() const { return demand_; }

  private:
    struct Spares {
      std::mutex mutex;
      std::vector<std::unique_ptr<Chunk>> chunks;
    };

    std::shared_ptr<Spares> spares_ = std::make_shared<Spares>();
    std::shared_ptr<EventNumberDemand> demand_ = std::make_shared<EventNumberDemand>();
  };

}  // namespace septum::internal
