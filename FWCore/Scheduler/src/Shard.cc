#include "FWCore/Scheduler/src/Shard.h"

#include <limits>

#include "FWCore/Utilities/src/JobFiles.h"

namespace septum::internal {

  namespace {
    constexpr long long beyondAnyJob = std::numeric_limits<long long>::max();
  }

  Shard::Shard(Runtime& runtime)
      : runtime_(runtime),
        parameters_(runtime.options.shard),
        hiddenRun_(runtime.schedule.catalog.makeStore(edm::InRun)),
        hiddenLumi_(runtime.schedule.catalog.makeStore(edm::InLumi)) {}

  long long Shard::start() {
    using Numbers = std::vector<unsigned long long>;
    auto& source = static_cast<edm::InputSource&>(runtime_.schedule.source().copyFor(0));
    Options const& options = runtime_.options;
    long long const limit = options.maxEvents < 0 ? beyondAnyJob : options.maxEvents;

    if (parameters_.exists("survey")) {
      survey_.emplace(parameters_.getParameterSet("survey"));
      // Lumis can be counted only by walking.
      if (options.maxLumis < 0 && survey_->takeBySeeking(source, limit)) {
        survey_.reset();
        return 0;
      }
      begin_ = {beyondAnyJob, beyondAnyJob, beyondAnyJob};
      maxEvents_ = limit - beyondAnyJob;
      return beyondAnyJob;
    }

    auto const begin = parameters_.getParameter<Numbers>("begin");
    auto const first = static_cast<long long>(begin.at(0));
    auto const events = parameters_.getParameter<long long>("events");
    noteEventsExpected(events);
    // The last reads on, for the sake of any empty lumis at the end.
    maxEvents_ = parameters_.getParameter<bool>("isLast") ? limit - first : events;
    if (maxEvents_ == 0)
      return 0;
    if (auto const index = parameters_.getParameter<Numbers>("index"); !index.empty()) {
      dynamic_cast<Seekable&>(source).seek({index.front(), {index.begin() + 1, index.end()}}, first);
      return 0;
    }
    begin_ = {begin.at(0), begin.at(1), begin.at(2)};
    return first;
  }

  void Shard::beginHidden(Scope& scope, long long events) {
    if (survey_)
      survey_->noteBegin(begin_.events + events, scope.isRun());
    scope.store = (scope.isRun() ? hiddenRun_ : hiddenLumi_).get();
    runtime_.schedule.catalog.clear(*scope.store);
    scope.store->identity = scope.identity;
    scope.store->parent = scope.isRun() ? nullptr : scope.run->store;

    Module& source = runtime_.schedule.source();
    Occasion const occasion{scope.isRun() ? Phase::GlobalBeginRun : Phase::GlobalBeginLumi,
                            edm::StreamID::invalidStreamID(), scope.identity.id()};
    CallScope const call(&source.state.description, occasion);
    source.transit(occasion.phase, occasion.stream, scope.store, &runtime_.schedule.conditions);
  }

  ProcessedEvents Shard::processed(long long events) const {
    if (parameters_.exists("survey") || events < 0)
      return {};
    return {parameters_.getParameter<std::vector<unsigned long long>>("begin").at(0),
            static_cast<std::uint64_t>(events), parameters_.getParameter<bool>("isLast")};
  }

  void Shard::end(long long events) const {
    runtime_.schedule.catalog.clear(*hiddenLumi_);
    runtime_.schedule.catalog.clear(*hiddenRun_);
    if (survey_)
      survey_->endWalk(begin_.events + events);
    else if (parameters_.exists("events") && events != parameters_.getParameter<long long>("events"))
      throw edm::Exception(edm::errors::FileReadError)
          << "The shard was planned with " << parameters_.getParameter<long long>("events")
          << " events, but the source gave " << std::max(events, 0LL)
          << ". To be split, a job must read the same events each time.";
  }

}  // namespace septum::internal
