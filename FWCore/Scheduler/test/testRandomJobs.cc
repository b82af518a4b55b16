// Runs seeded random jobs, and compares all that happens in them with the reference.
// SEPTUM_RANDOM_JOBS gives their number, and SEPTUM_RANDOM_SEED the first seed.

#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>

#include "FWCore/Scheduler/interface/Job.h"
#include "FWCore/Scheduler/test/ModelSources.h"

namespace septum::test {

  void fail(std::string const& reason) {
    std::cerr << "FAILED: " << reason << '\n' << describe(record->job);
    std::_Exit(1);
  }

  namespace {
    DEFINE_FWK_INPUT_SOURCE(ModelSource);
    DEFINE_FWK_INPUT_SOURCE(ModelRangeSource);
    DEFINE_FWK_SERVICE(PathWatcher);

    template <class Module>
    void addModule(Kind kind, Role role, bool isQuiet) {
      static std::string const name = typeOf(kind, role, isQuiet);
      static internal::PluginRegistration const registration(internal::moduleCategory, name.c_str(),
                                                             internal::moduleEntry<Module>());
    }
    template <class Base>
    void add(Kind kind, Role role) {
      addModule<Probe<Base, ModelScript>>(kind, role, false);
    }
    template <class Base>
    void addQuiet(Kind kind, Role role) {
      addModule<QuietProbe<Base, ModelScript>>(kind, role, true);
    }

    template <template <class...> class Global,
              template <class...> class Stream,
              template <class...> class One,
              template <class...> class Limited,
              class Legacy>
    void addAllKinds(Role role) {
      using namespace edm::one;
      add<Watching<Global>>(Kind::Global, role);
      add<Stream<>>(Kind::Stream, role);
      add<One<SharedResources, WatchRuns>>(Kind::One, role);
      add<One<SharedResources, WatchRuns, WatchLuminosityBlocks>>(Kind::OneWatchingLumis, role);
      add<Watching<Limited>>(Kind::Limited, role);
      add<Legacy>(Kind::Legacy, role);
      addQuiet<Global<>>(Kind::Global, role);
      addQuiet<Stream<>>(Kind::Stream, role);
      addQuiet<One<SharedResources>>(Kind::One, role);
      addQuiet<Legacy>(Kind::Legacy, role);
      if constexpr (std::derived_from<Legacy, edm::ProducerBase>) {
        add<Watching<Global, edm::ExternalWork>>(Kind::GlobalExternal, role);
        add<Stream<edm::ExternalWork>>(Kind::StreamExternal, role);
        addModule<BatchedProbe<Probe<Watching<Global, edm::ExternalWork>, ModelScript>>>(Kind::Batched, role, false);
        addModule<BatchedProbe<QuietProbe<Global<edm::ExternalWork>, ModelScript>>>(Kind::Batched, role, true);
      }
    }

    void registerModules() {
      using namespace edm;
      addAllKinds<global::EDProducer, stream::EDProducer, one::EDProducer, limited::EDProducer, EDProducer>(
          Role::Producer);
      addAllKinds<global::EDFilter, stream::EDFilter, one::EDFilter, limited::EDFilter, EDFilter>(Role::Filter);
      addAllKinds<global::EDAnalyzer, stream::EDAnalyzer, one::EDAnalyzer, limited::EDAnalyzer, EDAnalyzer>(
          Role::Analyzer);
      add<one::OutputModule<>>(Kind::One, Role::Output);
    }

    /// A job that was stopped may have left out any call, but must have made no other. True if one is fatal.
    bool checkEvents(Layout const& layout, bool wasStopped) {
      bool isFatal = false;
      for (Value event = 1; event <= layout.job.events; ++event) {
        auto const failAt = [&](std::string const& what) { fail("event " + std::to_string(event) + ": " + what); };
        Interpreter const expected(layout, event);
        isFatal |= expected.isFatal;
        for (unsigned module = 0; module < layout.modules.size(); ++module) {
          auto const& wanted = expected.modules[module];
          auto const& seen = record->events[event][module];
          auto const agrees = [&](unsigned calls, bool isDue) { return calls == isDue || (wasStopped && calls == 0); };
          if (!agrees(seen.calls, wanted.wasCalled) || !agrees(seen.acquires, wanted.wasAcquired))
            failAt(labelOf(module) + " has " + std::to_string(seen.acquires) + " calls of acquire and " +
                   std::to_string(seen.calls) + " of its event method");
          if (seen.hasLeftWork)
            failAt("it ends before the work that " + labelOf(module) + " has left");
          if (seen.calls + seen.acquires > 0 && seen.value != wanted.value)
            failAt(labelOf(module) + " reads other products or decisions than it should");
        }
        for (unsigned path = 0; layout.job.isWatched && !wasStopped && path < expected.paths.size(); ++path)
          if (auto const& seen = record->paths[event][path]; mix(0, seen) != mix(0, expected.paths[path]))
            failAt(pathName(path) + " ends in state " + std::to_string(seen.state()) + " at position " +
                   std::to_string(seen.index()));
      }
      return isFatal;
    }

    std::span<Record::Entry const> logged() { return std::span(record->log).first(record->logSize.get()); }

    /// Likewise; and even in a job that was stopped, what has begun must end.
    bool checkTransitions(Layout const& layout, bool wasStopped) {
      std::vector<Call> seen, thrown;
      for (auto const& entry : logged())
        if (entry.call.moment.phase != Phase::Event && (!entry.isReturn || entry.hasThrown))
          (entry.isReturn ? thrown : seen).push_back(entry.call);
      std::ranges::sort(seen);

      bool isFatal = false;
      std::size_t accounted = 0;
      for (Call const& call : expectedTransitions(layout)) {
        ModuleModel const& module = layout.job.modules[call.module];
        Phase const phase = call.moment.phase;
        Call begin = call;
        begin.moment.phase = partnerOf(phase);
        bool const wasMade = std::ranges::binary_search(seen, call);
        bool isDue = !wasStopped || wasMade;
        if (phase > Phase::Event && takesPart(module, begin.moment.phase))
          isDue = std::ranges::binary_search(seen, begin) && std::ranges::count(thrown, begin) == 0;
        if (wasMade != isDue)
          fail(labelOf(call.module) + (wasMade ? " must not get " : " does not get ") + call.moment.describe());
        accounted += wasMade;
        isFatal |= phase == module.fatalPhase;
      }
      if (accounted != seen.size())
        fail("a transition is repeated, or goes to a module that takes no part in it");
      return isFatal;
    }

    void checkOrder(Layout const& layout) {
      std::map<Moment, std::pair<std::size_t, std::size_t>> firstAndLast;
      for (std::size_t index = 0; auto const& entry : logged()) {
        firstAndLast.try_emplace(entry.call.moment, index, index).first->second.second = index;
        ++index;
      }
      std::vector const spans(firstAndLast.begin(), firstAndLast.end());
      unsigned const lumis = concurrentLumis(layout);
      bool const streamsWatchLumis = doStreamsWatchLumis(layout);
      for (auto const& [earlier, itsSpan] : spans)
        for (auto const& [later, otherSpan] : spans)
          if (itsSpan.second > otherSpan.first && mustPrecede(earlier, later, lumis, streamsWatchLumis))
            fail(later.describe() + " starts before the end of " + earlier.describe());
    }

    enum Result { completed, stopped, refused };

    Result runAndCheck(JobModel const& job) {
      setenv("SEPTUM_SHARING", job.sharing, 1);
      Result result = completed;
      try {
        std::atomic<bool> stopRequested = false;
        internal::Job(configure(job), stopRequested).run();
      } catch (cms::Exception const& error) {
        result = error.returnCode() == edm::errors::ScheduleExecutionFailure ? refused : stopped;
        if (result == stopped && error.category() != categories[int(Throws::Fatal)])
          fail(error.explainSelf());
      }

      Layout const layout(job);
      if (job.isWild || result == refused)
        if ((hasBackwardData(layout) || canGetStuck(layout)) != (result == refused))
          fail(result == refused ? "a job that always has an order is refused" : "an impossible job is accepted");
      if (result == refused)
        return result;
      if (record->liveProducts.get() != 0 || record->outsideWork.get() != 0)
        fail("products, batches or outside work outlive the job");
      bool const hasFatalEvent = checkEvents(layout, result == stopped);
      if ((checkTransitions(layout, result == stopped) || hasFatalEvent) != (result == stopped))
        fail(result == stopped ? "the job fails without a cause" : "a fatal exception is lost");
      checkOrder(layout);
      return result;
    }

    Value numberFrom(char const* variable, Value fallback) {
      char const* const text = std::getenv(variable);
      return text ? std::stoull(text) : fallback;
    }
  }  // namespace

}  // namespace septum::test

int main() {
  using namespace septum::test;
  registerModules();
  std::signal(SIGALRM, [](int) { fail("the job hangs"); });
  for (int const signal : {SIGSEGV, SIGABRT})
    std::signal(signal, [](int) { fail("the job crashes"); });

  Value const first = numberFrom("SEPTUM_RANDOM_SEED", 1), count = numberFrom("SEPTUM_RANDOM_JOBS", 1500);
  Value results[3] = {};
  for (Value seed = first; seed < first + count; ++seed) {
    JobModel const job = Generator(seed).generate();
    Record current(job);
    record = &current;
    constexpr unsigned hangSeconds = 60;
    alarm(hangSeconds);
    ++results[runAndCheck(job)];
  }
  std::cout << count << " jobs agree with the reference: " << results[completed] << " complete, " << results[stopped]
            << " stop for an exception, " << results[refused] << " are refused\n";
}
