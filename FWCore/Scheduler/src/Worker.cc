#include "FWCore/Scheduler/src/Worker.h"

#include <x86intrin.h>

namespace septum::internal {

  namespace {
    /// A copy of what another thread owns, and is not changing.
    template <class T>
    [[gnu::no_sanitize("thread")]] void copyUnguarded(T const& from, void* to) {
      for (std::size_t byte = 0; byte < sizeof(T); ++byte)
        static_cast<char*>(to)[byte] = reinterpret_cast<char const volatile*>(&from)[byte];
    }
  }  // namespace

  Worker::Worker(unsigned index, Runtime& runtime, Dispatcher& dispatcher, KeptEvent& kept)
      : runtime_(runtime),
        dispatcher_(dispatcher),
        index_(index),
        inbox_(runtime.schedule.modules.size() + 1, runtime.pool, *this),
        self_{&inbox_, static_cast<unsigned>(runtime.schedule.modules.size())},
        spare_(dispatcher.events()),
        groups_({runtime, task_, phaseContext_, context_, spare_, kept, dispatcher.standInLumi(),
                 dispatcher.events().mostInCache()},
                self_),
        transitions_(runtime, context_, self_) {
    task_.stream = index;
    dispatcher.addWorker(self_);
  }

  void Worker::run() {
    CallScope const scope(context_);
    // With more workers than threads, one that never has to wait would keep its thread for the whole job.
    constexpr std::chrono::milliseconds turn{1};
    auto const endOfTurn = Clock::now() + turn;
    for (;;) {
      inbox_.collect([this](unsigned topic) {
        if (topic == self_.topic)
          isParked_ = false;
        else
          groups_.events().receive(topic);
      });
      if (isParked_ || groups_.events().isWaiting()) {
        if (inbox_.leave())
          return;
        continue;
      }
      if (hasTask_ && !proceed())
        continue;

      bool const mayYield = hasTask_ && task_.started > endOfTurn && runtime_.pool.isCrowded();
      auto const answer = dispatcher_.exchange(task_, self_, std::exchange(isWoken_, false), mayYield);
      hasTask_ = answer == Dispatcher::Answer::Work;
      if (answer == Dispatcher::Answer::Yield)
        return runtime_.pool.submit(*this);
      if (hasTask_)
        begin();
      else
        isParked_ = isWoken_ = true;
    }
  }

  void Worker::begin() {
    tasksBegun_.store(tasksBegun_.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed);
    task_.waiting.clear();
    task_.leftLumis.clear();
    if (task_.kind == Task::Kind::Transit) {
      Transition const& transition = task_.transition;
      phaseContext_ = {transition.phase, transition.stream, &transition.store->identity};
      transitions_.begin(transition);
      return;
    }
    phaseContext_ = {Phase::Event, edm::StreamID(task_.stream)};
    if (task_.kind == Task::Kind::Run)
      groups_.begin();
  }

  bool Worker::proceed() {
    switch (task_.kind) {
      case Task::Kind::Read:
        dispatcher_.reader().read(task_, spare_);
        return true;
      case Task::Kind::Launch:
        launch();
        return true;
      case Task::Kind::Transit:
        isParked_ = !transitions_.proceed(task_.transition);
        return !isParked_;
      default:
        if (auto const progress = groups_.proceed(); progress != GroupRunner::Progress::Done) {
          isParked_ = progress == GroupRunner::Progress::WaitsForResource;
          return false;
        }
        forgetSubject();
        groups_.end();
        return true;
    }
  }

  void Worker::launch() {
    LaunchedBatch& batch = *task_.batch;
    if (InterpretedModule const* const module = batch.queue.interpreted(); module && runtime_.options.threads > 1) {
      task_.batch = nullptr;
      return module->runLaunch([&batch, stream = phaseContext_.stream] { batch.launchElsewhere(stream); },
                               runtime_.options.threads);
    }
    auto& tally = groups_.events().tally;
    std::uint64_t const started = __rdtsc();
    batch.launch(context_, phaseContext_, spare_);
    if (tally)
      tally->ticks[batch.queue.module().id()] += std::max<std::uint64_t>(__rdtsc(), started) - started;
    forgetSubject();
    if (!batch.letGo())
      task_.batch = nullptr;
  }

  void Worker::forgetSubject() {
    std::lock_guard const lock(subjectMutex_);
    phaseContext_.subject = nullptr;
  }

  // It reads what the owner writes, since anything else would cost every event. That is steady once a call is stuck,
  // and only then is more than two words looked at.
  [[gnu::no_sanitize("thread")]] void Worker::findPendingCalls(LoopView::Wanted const& isWanted,
                                                               std::vector<PendingCall>& found) {
    std::lock_guard const lock(subjectMutex_);
    auto const* const subject = __atomic_load_n(&phaseContext_.subject, __ATOMIC_RELAXED);
    auto const* const running = __atomic_load_n(&context_.module, __ATOMIC_RELAXED);
    std::uint64_t const serial = (tasksBegun_.load(std::memory_order_relaxed) << 20) + eventsInHand() +
                                 (reinterpret_cast<std::uintptr_t>(subject) << 16);
    unsigned const seconds = isWanted(index_, serial);
    if (seconds == 0)
      return;
    PhaseContext seen;
    EventIdentity identity;
    copyUnguarded(phaseContext_, &seen);
    if (subject)
      copyUnguarded(*subject, &identity);
    seen.subject = subject ? &identity : nullptr;
    std::string const phaseContext = describe(seen);
    if (running)
      found.push_back({phaseContext, describe(*running), false, seconds});
    for (auto const& module : runtime_.schedule.modules)
      if (auto const activity = groups_.events().activityOf(module->id());
          activity != EventRunner::Activity::None && &module->description() != running)
        found.push_back(
            {phaseContext, describe(module->description()), activity != EventRunner::Activity::InCall, seconds});
  }

}  // namespace septum::internal
