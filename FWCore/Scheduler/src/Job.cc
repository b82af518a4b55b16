#include "FWCore/Scheduler/interface/Job.h"

#include <chrono>
#include <ctime>
#include <optional>

#include "FWCore/Framework/interface/TriggerNamesService.h"
#include "FWCore/MessageLogger/interface/Logging.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Planner/interface/SetupCall.h"
#include "FWCore/Planner/interface/Signalled.h"
#include "FWCore/Scheduler/src/EventLoop.h"
#include "FWCore/ServiceRegistry/interface/ServiceSet.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    using Strings = std::vector<std::string>;

    /// A job that loads none of a back end's plugins has nothing to say about it.
    void useBackend(edm::ParameterSet const& backend) {
      usePluginBackend(backend.getParameter<std::string>("name"), [backend] {
        for (auto const& warning : backend.getParameter<Strings>("warnings"))
          edm::LogWarning("Backend") << warning;
        edm::LogFwkVerbatim("Backend") << "Using the " << backend.getParameter<std::string>("name") << " back end, on "
                                       << join(backend.getParameter<Strings>("devices"), "; ");
      });
    }
  }  // namespace

  class Job::Parts {
  public:
    Parts(edm::ParameterSet const& configuration, std::atomic<bool>& stopRequested, std::vector<JobObserver*> observers)
        : observers_(std::move(observers)),
          options_(configuration, ThreadPool::cores()),
          process_(options_.processName),
          triggerNames_(configuration.getParameterSetVector("paths"), options_.processName, options_.wantSummary),
          pool_(options_.threads, options_.stackBytes) {
      configureLogging(configuration.getParameterSet("messageLogger"));
      useBackend(configuration.getParameterSet("backend"));
      if (options_.threads > 1 || options_.streams > 1)
        edm::LogFwkVerbatim("ThreadStreamSetup")
            << "Using " << options_.threads << " threads and " << options_.streams << " streams";
      for (JobObserver* observer : observers_)
        observer->watch(options_, registry_);
      pool_.execute([&] {
        services_.emplace(configuration.getParameterSetVector("services"), registry_,
                          std::vector<ServiceSet::BuiltIn>{{&typeid(triggerNames_), &triggerNames_}});
        schedule_.emplace(configuration, options_, registry_);
      });
      edm::InputSource* source = &schedule_->sourceObject();
      for (JobObserver* observer : observers_) {
        observer->planned(*schedule_);
        if (edm::InputSource* const wrapper = observer->wrapSource(*schedule_, options_)) {
          source = wrapper;
          options_.maxEvents = options_.maxLumis = -1;
        }
      }
      runtime_.emplace(options_, registry_, process_, *schedule_, *source, pool_, failures_, stopRequested);
    }

    void run() {
      begin();
      auto const started = std::chrono::steady_clock::now();
      std::clock_t const startedCpu = std::clock();
      if (loop_) {
        for (JobObserver* observer : observers_)
          observer->loopBegins(*loop_);
        loop_->run();
        for (JobObserver* observer : observers_)
          observer->loopEnds();
      }
      std::chrono::duration<double> const wall = std::chrono::steady_clock::now() - started;
      double const cpu = double(std::clock() - startedCpu) / CLOCKS_PER_SEC;

      pool_.execute([&] { endModules(); });
      if (loop_ && options_.wantSummary)
        logSummary(loop_->tally(), schedule_->modules, schedule_->paths, wall.count(), cpu);
      if (loop_ && options_.keepsTally)
        for (JobObserver* observer : observers_)
          observer->counted(*schedule_, loop_->tally(), wall.count());
      if (!failures_.any())
        for (auto const& module : schedule_->modules)
          module->warnOfUnreadParameters();

      loop_.reset();
      runtime_.reset();
      schedule_.reset();
      if (!failures_.any())
        failures_.attempt("Completing the job's outputs", [&] { registry_.jobSuccessSignal_.emit(); });
      services_.reset();
      finishLogging();
      failures_.rethrowFirst();
    }

    ProductStore& runOneEvent() {
      begin();
      failures_.rethrowFirst();
      ProductStore* const event = loop_->runOneEvent();
      failures_.rethrowFirst();
      if (!event)
        throw edm::Exception(edm::errors::LogicError, "The job has no further event.");
      return *event;
    }

    Schedule const& schedule() const { return *schedule_; }
    Modules const& modules() const { return schedule_->modules; }

  private:
    void begin() {
      if (std::exchange(hasBegun_, true))
        return;
      for (JobObserver* observer : observers_)
        observer->jobBegins();
      pool_.execute([&] { beginModules(); });
      if (!failures_.any())
        loop_.emplace(*runtime_);
    }

    void beginModules() {
      failures_.attempt("Beginning the job", [&] {
        registry_.preallocateSignal_.emit({options_.streams, schedule_->program.lumis.concurrent, 1, options_.threads});
        registry_.preBeginJobSignal_.emit(process_);
      });
      transitAll(Phase::BeginJob, edm::StreamID::invalidStreamID());
      failures_.attempt("Beginning the job", [&] { registry_.postBeginJobSignal_.emit(); });
      for (unsigned stream = 0; stream < options_.streams; ++stream)
        transitAll(Phase::BeginStream, edm::StreamID(stream));
    }

    void endModules() {
      for (unsigned stream = 0; stream < options_.streams; ++stream)
        transitAll(Phase::EndStream, edm::StreamID(stream));
      failures_.attempt("Ending the job", [&] { registry_.preEndJobSignal_.emit(); });
      transitAll(Phase::EndJob, edm::StreamID::invalidStreamID());
      failures_.attempt("Ending the job", [&] { registry_.postEndJobSignal_.emit(); });
    }

    /// The phases of the job and its streams have no products to wait for, so they need no plan.
    void transitAll(Phase phase, edm::StreamID stream) {
      for (auto const& module : modules()) {
        if (module->isDropped() || (isBegin(phase) && failures_.any()))
          continue;
        SetupCall const call(module->description(), phase, stream);
        PhaseContext const& phaseContext = call.phaseContext();
        try {
          transit(*module, phaseContext);
        } catch (...) {
          failures_.record(std::current_exception(), {"Calling method for module " + describe(module->description()),
                                                      "Processing " + describe(phaseContext)});
        }
      }
    }

    void transit(Module& module, PhaseContext const& phaseContext) {
      auto const action = [&] { module.transit(phaseContext.phase, phaseContext.stream); };
      auto const& description = module.description();
      auto const onStream = [&](auto const& pre, auto const& post, edm::StreamContext::Transition transition) {
        edm::StreamContext const stream(phaseContext.stream, transition, {}, edm::RunIndex::invalidRunIndex(),
                                        edm::LuminosityBlockIndex::invalidLuminosityBlockIndex(), {}, &process_);
        signalled(pre, post, action, stream, edm::ModuleCallingContext(&description));
      };
      using enum edm::StreamContext::Transition;
      if (module.isSource())
        action();
      else if (phaseContext.phase == Phase::BeginJob)
        signalled(registry_.preModuleBeginJobSignal_, registry_.postModuleBeginJobSignal_, action, description);
      else if (phaseContext.phase == Phase::EndJob)
        signalled(registry_.preModuleEndJobSignal_, registry_.postModuleEndJobSignal_, action, description);
      else if (phaseContext.phase == Phase::BeginStream)
        onStream(registry_.preModuleBeginStreamSignal_, registry_.postModuleBeginStreamSignal_, kBeginStream);
      else
        onStream(registry_.preModuleEndStreamSignal_, registry_.postModuleEndStreamSignal_, kEndStream);
    }

    std::vector<JobObserver*> observers_;
    Options options_;
    edm::ProcessContext process_;
    edm::service::TriggerNamesService triggerNames_;
    ThreadPool pool_;
    Failures failures_;
    edm::ActivityRegistry registry_;
    std::optional<ServiceSet> services_;
    std::optional<Schedule> schedule_;
    std::optional<Runtime> runtime_;
    std::optional<EventLoop> loop_;
    bool hasBegun_ = false;
  };

  Job::Job(edm::ParameterSet const& configuration,
           std::atomic<bool>& stopRequested,
           std::vector<JobObserver*> observers) {
    try {
      parts_ = std::make_unique<Parts>(configuration, stopRequested, std::move(observers));
    } catch (...) {
      std::rethrow_exception(withContext(std::current_exception(), {"Setting up the job"}));
    }
  }

  Job::~Job() = default;

  void Job::run() { parts_->run(); }

  ProductStore& Job::runOneEvent() { return parts_->runOneEvent(); }

  Schedule const& Job::schedule() const { return parts_->schedule(); }

}  // namespace septum::internal
