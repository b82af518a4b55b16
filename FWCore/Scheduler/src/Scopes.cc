#include "FWCore/Scheduler/src/Scopes.h"

#include <algorithm>

namespace septum::internal {

  namespace {
    bool isOnStream(Phase phase) { return phase == Phase::StreamBeginRun || phase == Phase::StreamEndRun; }

    bool isWhole(Lumi const& lumi, std::uint64_t events) {
      return lumi.endEvent != Lumi::notYetKnown && events == lumi.endEvent - lumi.firstEvent;
    }
  }  // namespace

  Scopes::Scopes(Runtime& runtime)
      : schedule_(runtime.schedule),
        plan_(schedule_.program.lumis),
        run_(schedule_.catalog.makeStore(edm::InRun)),
        standIn_(schedule_.catalog.makeStore(edm::InLumi)),
        streams_(runtime.options.streams) {
    standIn_->parent = run_.get();
    for (unsigned index = plan_.isTracked ? plan_.concurrent : 0; index-- > 0;) {
      ProductStore& store = *lumiStores_.emplace_back(schedule_.catalog.makeStore(edm::InLumi));
      store.index = index;
      store.parent = run_.get();
      freeStores_.push_back(&store);
    }
  }

  void Scopes::announce(Announcement const& announcement) {
    auto const& [kind, identity, ordinal] = announcement;
    switch (kind) {
      case Announcement::Kind::BeginRun:
        addBarrier(Phase::GlobalBeginRun, identity);
        return addBarrier(Phase::StreamBeginRun, identity);
      case Announcement::Kind::BeginLumi:
        lumis_.push_back({identity, ordinal});
        return;
      case Announcement::Kind::EndLumi:
        lumis_.back().endEvent = ordinal;
        lumis_.back().endTime = identity.time();
        return;
      case Announcement::Kind::EndRun:
        addBarrier(Phase::StreamEndRun, identity);
        return addBarrier(Phase::GlobalEndRun, identity);
      case Announcement::Kind::NewConditions:
        return addBarrier(Phase::Construction, identity);
    }
  }

  void Scopes::addBarrier(Phase phase, edm::EventAuxiliary const& identity) {
    if (!isOnStream(phase) || !schedule_.modulesAt(phase).empty() || schedule_.observers.ofStreamRuns)
      barriers_.push_back({phase, identity});
  }

  std::size_t Scopes::indexOf(std::uint64_t ordinal) const {
    if (ordinal < lumis_.front().endEvent)
      return 0;
    return std::ranges::upper_bound(lumis_, ordinal, {}, &Lumi::endEvent) - lumis_.begin();
  }

  void Scopes::noteLeft(OrdinalSpan events) {
    for (std::size_t index = indexOf(events.first); events.first < events.end; ++index) {
      std::uint64_t const end = std::min(events.end, lumis_[index].endEvent);
      lumis_[index].left += end - std::exchange(events.first, end);
    }
  }

  std::optional<Transition> Scopes::due(std::vector<bool> const& isStreamFree, bool isEmpty) const {
    if (lumis_.empty())
      return barriers_.empty() || !isEmpty ? std::nullopt : dueBarrier(isStreamFree);
    if (Lumi const& oldest = lumis_.front(); open_ > 0 && !isEnding_ && isWhole(oldest, oldest.left) &&
                                             (!plan_.isWatchedByStreams || oldest.streamsThatLeft == streams_.size()))
      return Transition{.phase = Phase::GlobalEndLumi, .store = oldest.store};
    if (open_ < lumis_.size() && !isBeginning_ && !freeStores_.empty())
      return Transition{.phase = Phase::GlobalBeginLumi, .store = freeStores_.back()};
    return plan_.isWatchedByStreams ? dueOnStream(isStreamFree) : std::nullopt;
  }

  std::optional<Transition> Scopes::dueBarrier(std::vector<bool> const& isStreamFree) const {
    auto const& [phase, identity] = barriers_.front();
    if (isOnStream(phase))
      return started_ < streams_.size() && isStreamFree[started_]
                 ? std::optional(Transition{phase, edm::StreamID(started_), run_.get()})
                 : std::nullopt;
    if (started_ > 0)
      return {};
    Transition transition{.phase = phase, .store = run_.get()};
    if (phase != Phase::GlobalEndRun)
      transition.conditions.emplace(identity.id(), identity.time());
    return transition;
  }

  std::optional<Transition> Scopes::dueOnStream(std::vector<bool> const& isStreamFree) const {
    for (std::size_t tried = 0; tried < streams_.size(); ++tried) {
      auto const stream = static_cast<unsigned>((lastStream_ + tried) % streams_.size());
      std::uint64_t const index = streams_[stream].lumi - lumisEnded_;
      if (!isStreamFree[stream] || index >= open_)
        continue;
      Lumi const& lumi = lumis_[index];
      if (!streams_[stream].isInside)
        return Transition{Phase::StreamBeginLumi, edm::StreamID(stream), lumi.store};
      if (isWhole(lumi, lumi.left) || (isWhole(lumi, lumi.entered) && !plan_.enclosesBatches))
        return Transition{Phase::StreamEndLumi, edm::StreamID(stream), lumi.store};
    }
    return {};
  }

  void Scopes::start(Transition& transition) {
    ProductStore& store = *transition.store;
    switch (transition.phase) {
      case Phase::GlobalBeginLumi:
        isBeginning_ = true;
        freeStores_.pop_back();
        lumis_[open_].store = &store;
        store.identity.set(lumis_[open_].identity);
        store.endTime = {};
        return;
      case Phase::GlobalEndLumi:
        isEnding_ = true;
        store.endTime = lumis_.front().endTime;
        return;
      case Phase::StreamBeginLumi:
      case Phase::StreamEndLumi:
        lastStream_ = transition.stream;
        return;
      case Phase::GlobalBeginRun:
        store.identity.set(barriers_.front().identity);
        store.endTime = {};
        break;
      case Phase::GlobalEndRun:
        store.endTime = barriers_.front().identity.time();
        break;
      default:
        break;
    }
    ++started_;
  }

  void Scopes::finish(Transition const& transition) {
    switch (transition.phase) {
      case Phase::GlobalBeginLumi:
        isBeginning_ = false;
        ++open_;
        return;
      case Phase::GlobalEndLumi:
        isEnding_ = false;
        freeStores_.push_back(transition.store);
        lumis_.pop_front();
        --open_;
        ++lumisEnded_;
        return;
      case Phase::StreamBeginLumi:
        streams_[transition.stream].isInside = true;
        return;
      case Phase::StreamEndLumi:
        streams_[transition.stream].isInside = false;
        ++lumis_[streams_[transition.stream].lumi++ - lumisEnded_].streamsThatLeft;
        return;
      default:
        if (++finished_ < streams_.size() && isOnStream(transition.phase))
          return;
        started_ = finished_ = 0;
        barriers_.pop_front();
    }
  }

  bool Scopes::holdsUpReading(std::size_t backlog) const {
    return !barriers_.empty() || lumis_.size() > backlog || (plan_.enclosesReading && open_ < lumis_.size());
  }

  Lumi* Scopes::openLumiOf(std::uint64_t ordinal) {
    std::size_t const index = indexOf(ordinal);
    return index < open_ ? &lumis_[index] : nullptr;
  }

  Lumi* Scopes::lumiBeingRead() {
    return open_ > 0 && open_ == lumis_.size() && lumis_.back().endEvent == Lumi::notYetKnown ? &lumis_.back()
                                                                                              : nullptr;
  }

  bool Scopes::isInside(unsigned stream, Lumi const& lumi) const {
    return !plan_.isWatchedByStreams ||
           (streams_[stream].isInside && &lumis_[streams_[stream].lumi - lumisEnded_] == &lumi);
  }

}  // namespace septum::internal
