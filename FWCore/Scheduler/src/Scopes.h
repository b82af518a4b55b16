#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <vector>

#include "FWCore/Engine/interface/OrderedOutput.h"
#include "FWCore/Scheduler/src/Runtime.h"

namespace septum::internal {

  /// What the source has come to, between two events.
  struct Announcement {
    enum class Kind : unsigned char { BeginRun, BeginLumi, EndLumi, EndRun, NewConditions };

    Kind kind;
    /// For an end, only its time counts.
    edm::EventAuxiliary identity;
    /// Of the next event.
    std::uint64_t ordinal;
  };

  /// A lumi that somebody watches, from when the source announces it until it has ended.
  struct Lumi {
    static constexpr std::uint64_t notYetKnown = ~std::uint64_t{0};

    edm::EventAuxiliary identity;
    std::uint64_t firstEvent, endEvent = notYetKnown;
    edm::Timestamp endTime = {};
    /// How many of its events have been given to a stream within it, and how many need it no longer.
    std::uint64_t entered = 0, left = 0;
    unsigned streamsThatLeft = 0;
    /// From its global begin on.
    ProductStore* store = nullptr;
  };

  /// The begin or end of a run or lumi, for one stream or for all.
  struct Transition {
    /// `Phase::Construction` if only the conditions change.
    Phase phase;
    /// Invalid for a global phase.
    edm::StreamID stream = edm::StreamID::invalidStreamID();
    ProductStore* store = nullptr;
    /// Where the EventSetup must be brought first.
    std::optional<edm::IOVSyncValue> conditions = {};
  };

  /// Knows which runs and lumis are open, and which transition is due. The dispatcher's lock guards it.
  class Scopes {
  public:
    explicit Scopes(Runtime& runtime);

    void announce(Announcement const& announcement);
    void noteLeft(OrdinalSpan events);

    /// `isStreamFree` is by stream. A run or the conditions change only if `isEmpty`: no event is in flight.
    std::optional<Transition> due(std::vector<bool> const& isStreamFree, bool isEmpty) const;
    void start(Transition& transition);
    void finish(Transition const& transition);

    /// Whether the source has to wait. `backlog` is how many lumis may be announced and not ended.
    bool holdsUpReading(std::size_t backlog) const;
    /// Null unless that event's lumi is open.
    Lumi* openLumiOf(std::uint64_t ordinal);
    /// The latest, if it is open and may get further events.
    Lumi* lumiBeingRead();
    /// Whether the stream may run that lumi's events.
    bool isInside(unsigned stream, Lumi const& lumi) const;

    /// The parent of events that are in no open lumi. It never changes.
    ProductStore& standInLumi() const { return *standIn_; }

  private:
    /// Every stream passes through every lumi, if any module wants that.
    struct StreamPlace {
      /// Counts the job's lumis.
      std::uint64_t lumi = 0;
      bool isInside = false;
    };

    /// What happens while no event is in flight and no lumi is open.
    struct Barrier {
      Phase phase;
      edm::EventAuxiliary identity;
    };

    std::optional<Transition> dueBarrier(std::vector<bool> const& isStreamFree) const;
    std::optional<Transition> dueOnStream(std::vector<bool> const& isStreamFree) const;
    void addBarrier(Phase phase, edm::EventAuxiliary const& identity);
    std::size_t indexOf(std::uint64_t ordinal) const;

    Schedule const& schedule_;
    LumiPlan const& plan_;
    std::unique_ptr<ProductStore> run_, standIn_;
    std::vector<std::unique_ptr<ProductStore>> lumiStores_;
    std::vector<ProductStore*> freeStores_;

    std::deque<Lumi> lumis_;
    std::uint64_t lumisEnded_ = 0;
    /// How many of `lumis_` have begun. Begins follow one another, and so do ends.
    std::size_t open_ = 0;
    bool isBeginning_ = false, isEnding_ = false;
    std::vector<StreamPlace> streams_;
    unsigned lastStream_ = 0;

    std::deque<Barrier> barriers_;
    /// Of the first barrier's transitions.
    unsigned started_ = 0, finished_ = 0;
  };

}  // namespace septum::internal
