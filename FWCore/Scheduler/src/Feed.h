#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <span>

#include "FWCore/Framework/interface/InputSource.h"
#include "FWCore/Scheduler/src/Scopes.h"

namespace septum::internal {

  class Shard;

  /// The begin or end of a run or lumi. They form a list, which every stream follows at its own pace.
  struct Boundary {
    bool isBegin = false;
    std::shared_ptr<Scope> scope = {};
    std::shared_ptr<Boundary> next = {};
  };

  /// Turns what the source reads into boundaries and events. Reading needs the `gate`.
  class Feed {
  public:
    explicit Feed(Runtime& runtime);
    ~Feed();

    /// Only a stream that has passed this boundary may `read`.
    std::shared_ptr<Boundary> const& lastBoundary() const { return last_; }

    /// Fills the store with the next event. Or returns false, having added boundaries; if it has added none, the job
    /// is over.
    bool read(ProductStore& event);
    /// The same for several events. Returns how many it has filled before it came to a boundary or the end.
    std::size_t read(std::span<ProductStore* const> events, edm::StreamID stream);

    /// The ordinal of the event that the source is busy with, or 0. For any thread.
    std::uint64_t ordinalBeingRead() const { return beingRead_.load(std::memory_order_relaxed); }
    /// For any thread.
    std::uint64_t eventsRead() const { return eventsRead_.load(std::memory_order_relaxed); }

    Resource gate{1};

  private:
    using Item = edm::InputSource::ItemType;

    // These three are parts of `read`, and inline because every event pays for their calls.
    [[gnu::always_inline]] inline bool readNext(ProductStore& event);
    /// False if boundaries come first, or the job's end.
    [[gnu::always_inline]] inline bool reachEvent();
    [[gnu::always_inline]] inline void fill(ProductStore& event);
    bool isInterrupted() const {
      return runtime_.failures.any() || runtime_.stopRequested.load(std::memory_order_relaxed);
    }
    /// Passes over the events before the shard. False as for `reachEvent`.
    [[gnu::cold]] bool reachShard(ProductStore& scratch);
    /// False if the streams have none to pass before the item.
    bool addBoundaries(Item item);
    void fail(ProductStore& event);
    void begin(std::shared_ptr<Scope>& scope,
               long long ordinal,
               edm::EventID const& id,
               std::shared_ptr<Scope> const& run);
    void end(std::shared_ptr<Scope>& scope, long long ordinal);
    void append(bool isBegin, std::shared_ptr<Scope> const& scope);
    void reachEnd();
    void finish();

    Runtime& runtime_;
    Module const& module_;
    edm::InputSource& source_;
    bool isWatched_;
    Occasion occasion_{Phase::Event};
    std::shared_ptr<Boundary> last_ = std::make_shared<Boundary>();
    std::shared_ptr<Scope> run_, lumi_;
    /// What the source has last announced.
    edm::EventAuxiliary next_;
    /// That item is still to be dealt with, once its boundaries have been passed.
    bool isItemWaiting_ = false;
    bool isFinished_ = false;
    edm::Timestamp lastTime_;
    /// Counted from the shard's begin, so negative until that is reached.
    long long events_, maxEvents_;
    long long runs_ = 0, lumis_ = 0;
    std::unique_ptr<Shard> shard_;
    std::atomic<std::uint64_t> beingRead_ = 0, eventsRead_ = 0;
  };

}  // namespace septum::internal
