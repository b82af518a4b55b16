#include "FWCore/Scheduler/src/Scopes.h"

namespace septum::internal {

  namespace {
    edm::BranchType branchOf(Scope const& scope) { return scope.isRun() ? edm::InRun : edm::InLumi; }

    edm::IOVSyncValue pointOf(Scope const& scope) { return {scope.identity.id(), scope.identity.time()}; }
  }  // namespace

  Scopes::Scopes(Runtime& runtime) : runtime_(runtime) {
    auto const add = [&](edm::BranchType branch, unsigned index) {
      stores_.push_back(runtime.schedule.catalog.makeStore(branch));
      stores_.back()->index = index;
      freeStores_[branch].push_back(stores_.back().get());
    };
    add(edm::InRun, 0);
    for (unsigned index = runtime.schedule.lumis(); index > 0; --index)
      add(edm::InLumi, index - 1);
  }

  bool Scopes::mayBegin(Scope const& scope) const {
    if (freeStores_[branchOf(scope)].empty())
      return false;
    // The EventSetup has one interval at a time, so it can move on only when no lumi is open.
    return freeStores_[edm::InLumi].size() == runtime_.schedule.lumis() ||
           runtime_.schedule.conditions.holdsAt(pointOf(scope));
  }

  Scopes::Entry Scopes::enter(Scope& scope, Waiter stream) {
    std::unique_lock lock(mutex_);
    if (scope.state == Scope::State::Open)
      return Entry::IsOpen;
    if (scope.state == Scope::State::Beginning || !mayBegin(scope)) {
      parked_.push_back(stream);
      return Entry::Parked;
    }
    scope.state = Scope::State::Beginning;
    auto& free = freeStores_[branchOf(scope)];
    scope.store = free.back();
    free.pop_back();
    lock.unlock();

    scope.store->identity = scope.identity;
    scope.store->endTime = {};
    scope.store->parent = scope.isRun() ? nullptr : scope.run->store;
    Conditions& conditions = runtime_.schedule.conditions;
    if (!conditions.holdsAt(pointOf(scope)))
      runtime_.failures.attempt("Finding the EventSetup's intervals", [&] { conditions.advance(pointOf(scope)); });
    return Entry::MustBegin;
  }

  void Scopes::opened(Scope& scope) {
    std::unique_lock lock(mutex_);
    scope.state = Scope::State::Open;
    unlockAndWakeAll(lock);
  }

  bool Scopes::leave(Scope& scope) {
    std::lock_guard const lock(mutex_);
    if (++scope.streamsThatLeft < runtime_.options.streams)
      return false;
    scope.store->endTime = scope.endTime;
    return true;
  }

  void Scopes::closed(Scope& scope) {
    runtime_.schedule.catalog.clear(*scope.store);
    std::unique_lock lock(mutex_);
    freeStores_[branchOf(scope)].push_back(scope.store);
    unlockAndWakeAll(lock);
  }

  void Scopes::unlockAndWakeAll(std::unique_lock<std::mutex>& lock) {
    auto const streams = std::exchange(parked_, {});
    lock.unlock();
    for (Waiter const& stream : streams)
      stream.wake();
  }

}  // namespace septum::internal
