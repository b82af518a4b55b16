#pragma once

#include <atomic>
#include <cstdint>
#include <memory>

#include "FWCore/Framework/interface/InputSource.h"
#include "FWCore/Scheduler/src/Scopes.h"

namespace septum::internal {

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

    /// Only a stream that has passed this boundary may `read`.
    std::shared_ptr<Boundary> const& lastBoundary() const { return last_; }

    /// Fills the store with the next event and returns its ordinal. Or returns 0, having added boundaries; if it has
    /// added none, the job is over.
    std::uint64_t read(ProductStore& event);

    /// The ordinal of the event that the source is busy with, or 0. For any thread.
    std::uint64_t ordinalBeingRead() const { return beingRead_.load(std::memory_order_relaxed); }

    Resource gate{1};

  private:
    using Item = edm::InputSource::ItemType;

    // These two are parts of `read`, and inline because every event pays for their calls.
    /// False if boundaries come first, or the job's end.
    [[gnu::always_inline]] inline bool reachEvent();
    [[gnu::always_inline]] inline void fill(ProductStore& event);
    /// False if the item needs none.
    bool addBoundaries(Item item);
    void fail(ProductStore& event);
    void begin(std::shared_ptr<Scope>& scope, edm::EventID const& id, std::shared_ptr<Scope> const& run);
    void end(std::shared_ptr<Scope>& scope);
    void append(bool isBegin, std::shared_ptr<Scope> const& scope);
    void finish();

    Runtime& runtime_;
    Module const& module_;
    edm::InputSource& source_;
    bool isWatched_;
    Occasion occasion_{Phase::Event};
    std::shared_ptr<Boundary> last_ = std::make_shared<Boundary>();
    std::shared_ptr<Scope> run_, lumi_;
    /// What the source has announced, and has not been asked to read yet.
    edm::EventAuxiliary next_;
    bool hasNext_ = false, isFinished_ = false;
    edm::Timestamp lastTime_;
    long long events_ = 0, lumis_ = 0;
    std::atomic<std::uint64_t> beingRead_ = 0;
  };

}  // namespace septum::internal
