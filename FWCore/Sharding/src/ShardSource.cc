#include "FWCore/Sharding/src/ShardSource.h"

#include <limits>

#include "FWCore/Engine/interface/RunBreak.h"
#include "FWCore/Files/interface/JobFiles.h"

namespace septum::internal {

  namespace {
    using Numbers = std::vector<unsigned long long>;

    constexpr long long beyondAnyJob = std::numeric_limits<long long>::max();
  }  // namespace

  ShardSource::ShardSource(edm::ParameterSet const& parameters, Schedule& schedule, Options const& options)
      : parameters_(parameters),
        whole_(schedule.sourceObject()),
        maxLumis_(options.maxLumis),
        schedule_(schedule),
        jobsMaxEvents_(options.maxEvents < 0 ? beyondAnyJob : options.maxEvents),
        hiddenRun_(schedule.catalog.makeStore(edm::InRun)),
        hiddenLumi_(schedule.catalog.makeStore(edm::InLumi)),
        hiddenEvent_(schedule.catalog.makeStore(edm::InEvent)) {
    hiddenLumi_->parent = hiddenRun_.get();
    hiddenEvent_->parent = hiddenLumi_.get();
  }

  ShardSource::~ShardSource() {
    if (hasStarted_)
      for (ProductStore* store : {hiddenEvent_.get(), hiddenLumi_.get(), hiddenRun_.get()})
        schedule_.catalog.clear(*store);
  }

  void ShardSource::start() {
    if (parameters_.exists("survey")) {
      survey_.emplace(parameters_.getParameterSet("survey"));
      // Lumis can be counted only by walking.
      if (maxLumis_ < 0 && survey_->takeBySeeking(whole_, jobsMaxEvents_))
        return survey_.reset();
      begin_ = {beyondAnyJob, beyondAnyJob, beyondAnyJob};
      events_ = -beyondAnyJob;
      maxEvents_ = jobsMaxEvents_ - beyondAnyJob;
      return;
    }

    auto const begin = parameters_.getParameter<Numbers>("begin");
    auto const first = static_cast<long long>(begin.at(0));
    auto const events = parameters_.getParameter<long long>("events");
    noteEventsExpected(events);
    // The last reads on, for the sake of any empty lumis at the end.
    maxEvents_ = parameters_.getParameter<bool>("isLast") ? jobsMaxEvents_ - first : events;
    if (maxEvents_ == 0)
      return;
    if (auto const index = parameters_.getParameter<Numbers>("index"); !index.empty())
      return dynamic_cast<SeekableSource&>(whole_).seek({index.front(), {index.begin() + 1, index.end()}}, first);
    begin_ = {begin.at(0), begin.at(1), begin.at(2)};
    events_ = -first;
  }

  bool ShardSource::nextEvent(edm::EventAuxiliary& identity) {
    if (!std::exchange(hasStarted_, true))
      start();
    if (std::exchange(isLumiWaiting_, false))
      beginHidden(*hiddenLumi_);
    if (std::exchange(isEventWaiting_, false))
      passOverEvent();
    while (events_ != maxEvents_ && whole_.nextEvent(next_)) {
      item_ = whole_.itemType();
      if (isRunBreak(item_, next_)) {
        isInRun_ = false;
        identity = next_;
        return true;
      }
      Begins const begins = noteBegins();
      if (begins == Begins::TooMany)
        break;
      identity = next_;
      if (item_ == ItemType::IsEvent && events_ >= 0) {
        ++events_;
        return true;
      }
      // The job begins the run or lumi that its first event is in as the whole job would, with that one's first event.
      if (begins == Begins::Shown) {
        isEventWaiting_ = item_ == ItemType::IsEvent;
        item_ = isInLumi_ && lumis_ > begin_.lumis ? ItemType::IsLumi : ItemType::IsRun;
        return true;
      }
      if (item_ == ItemType::IsEvent)
        passOverEvent();
    }
    end();
    return false;
  }

  ShardSource::Begins ShardSource::noteBegins() {
    bool const isNewRun = !isInRun_ || next_.run() != run_;
    bool const isNewLumi = item_ != ItemType::IsRun && (isNewRun || !isInLumi_ || next_.luminosityBlock() != lumi_);
    if (!isNewRun && !isNewLumi)
      return Begins::Nothing;
    if (std::cmp_equal(lumis_, maxLumis_))
      return Begins::TooMany;
    run_ = next_.run();
    lumi_ = next_.luminosityBlock();
    isInRun_ = true;
    isInLumi_ = isNewLumi;
    bool const showsRun = isNewRun && ++runs_ > begin_.runs, showsLumi = isNewLumi && ++lumis_ > begin_.lumis;
    if (isNewRun)
      hiddenRun_->identity.set(edm::EventAuxiliary({run_, 0, 0}, next_.time()));
    if (isNewLumi)
      hiddenLumi_->identity.set(edm::EventAuxiliary({run_, lumi_, 0}, next_.time()));
    if (isNewRun && !showsRun)
      beginHidden(*hiddenRun_);
    // The source must have begun a run before its lumi.
    isLumiWaiting_ = isNewLumi && !showsLumi && showsRun;
    if (isNewLumi && !showsLumi && !showsRun)
      beginHidden(*hiddenLumi_);
    return showsRun || showsLumi ? Begins::Shown : Begins::OnlyHidden;
  }

  void ShardSource::beginHidden(ProductStore& store) {
    bool const isRun = store.branch == edm::InRun;
    if (survey_)
      survey_->noteBegin(begin_.events + events_, isRun);
    Module& source = schedule_.source();
    PhaseContext const phaseContext{isRun ? Phase::GlobalBeginRun : Phase::GlobalBeginLumi,
                                    edm::StreamID::invalidStreamID(), &store.identity};
    CallScope const call(&source.description(), phaseContext);
    schedule_.catalog.clear(store);
    if (source.takesPartIn(phaseContext.phase))
      source.transit(phaseContext.phase, phaseContext.stream, &store, &schedule_.conditions);
  }

  void ShardSource::passOverEvent() {
    ++events_;
    if (whole_.canSkipReading())
      return;
    Ports const& ports = schedule_.source().ports();
    hiddenEvent_->identity.set(next_);
    hiddenEvent_->lumiBeginTime = hiddenLumi_->identity.time();
    edm::Event event(*hiddenEvent_, ports);
    whole_.readEvent(event);
    hiddenEvent_->clearExtras();
    hiddenEvent_->eraseOutputs(ports);
  }

  void ShardSource::end() const {
    if (survey_)
      survey_->endWalk(begin_.events + events_);
    else if (parameters_.exists("events") && events_ != parameters_.getParameter<long long>("events"))
      throw edm::Exception(edm::errors::FileReadError)
          << "The shard was planned with " << parameters_.getParameter<long long>("events")
          << " events, but the source gave " << std::max(events_, 0LL)
          << ". To be split, a job must read the same events each time.";
  }

  unsigned RangeShardSource::extend(EventRange& range, std::size_t most, Within within, edm::EventAuxiliary& identity) {
    // The first of them has been counted.
    unsigned const added = ranges_.extend(range, std::min<std::size_t>(most, maxEvents_ - events_ + 1),
                                          maxLumis_ >= 0 ? Within::Lumi : within, identity);
    events_ += std::max(added, 1U) - 1;
    lumi_ = identity.luminosityBlock();
    return added;
  }

  void RangeShardSource::noteProcessed(ProcessedEvents const& events) {
    if (parameters_.exists("survey") || events_ < 0)
      return ranges_.noteProcessed({});
    auto const first = parameters_.getParameter<Numbers>("begin").at(0);
    bool const isCutShort = std::cmp_less(events.count, parameters_.getParameter<long long>("events"));
    ranges_.noteProcessed(
        {first, events.count, parameters_.getParameter<bool>("isLast"),
         isCutShort ? first + events.count : parameters_.getParameter<unsigned long long>("eventsInJob")});
  }

}  // namespace septum::internal
