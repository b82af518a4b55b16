#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "FWCore/Scheduler/src/Runtime.h"

namespace septum::internal {

  /// A run or a lumi, from when the source announces it until it has ended.
  struct Scope {
    enum class State { Announced, Beginning, Open };

    bool isRun() const { return !run; }

    edm::EventAuxiliary identity;
    /// Of a lumi.
    std::shared_ptr<Scope> run;
    /// Set by the feed before it announces the end.
    edm::Timestamp endTime = {};

    // These belong to Scopes.
    State state = State::Announced;
    ProductStore* store = nullptr;
    unsigned streamsThatLeft = 0;
  };

  /// Every stream passes through every run and lumi. The first to arrive begins it for all, the last to leave ends it.
  class Scopes {
  public:
    enum class Entry { MustBegin, IsOpen, Parked };

    explicit Scopes(Runtime& runtime);

    /// After `Parked`, the stream is woken and asks again. After `MustBegin`, it calls `opened` when that is done.
    Entry enter(Scope& scope, Waiter stream);
    void opened(Scope& scope);
    /// True for the last stream, which calls `closed` once it has ended the scope.
    bool leave(Scope& scope);
    void closed(Scope& scope);

  private:
    bool mayBegin(Scope const& scope) const;
    void unlockAndWakeAll(std::unique_lock<std::mutex>& lock);

    Runtime& runtime_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<ProductStore>> stores_;
    /// By branch type. There is one for a run, and one for each lumi that may be open.
    std::vector<ProductStore*> freeStores_[edm::NumBranchTypes];
    std::vector<Waiter> parked_;
  };

}  // namespace septum::internal
