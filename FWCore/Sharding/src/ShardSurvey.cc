#include "FWCore/Sharding/src/ShardSurvey.h"

#include <algorithm>
#include <array>
#include <fstream>
#include <nlohmann/json.hpp>
#include <optional>

namespace septum::internal {

  ShardSurvey::ShardSurvey(edm::ParameterSet const& parameters)
      : file_(parameters.getParameter<std::string>("file")),
        shards_(parameters.getParameter<unsigned>("shards")),
        firstCut_(parameters.getParameter<unsigned>("firstCut")),
        lastCut_(parameters.getParameter<unsigned>("lastCut")) {}

  ShardSurvey::Window ShardSurvey::windowOf(unsigned cut, std::uint64_t events) const {
    // The first keeps every shard within a quarter of its even share; the second bounds the ids that are read.
    constexpr std::uint64_t partOfShare = 8, farthest = 100'000;
    std::uint64_t const share = events / shards_;
    std::uint64_t const even = share * cut + events % shards_ * cut / shards_;
    return {even, cut == 0 || cut == shards_ ? 0 : std::min(share / partOfShare, farthest)};
  }

  std::uint64_t ShardSurvey::Window::nearestIn(Begins const& begins) const {
    auto const later = std::ranges::lower_bound(begins, even, {}, &Begin::events);
    std::uint64_t const after = later == begins.end() ? slack + 1 : later->events - even;
    std::uint64_t const before = later == begins.begin() ? slack + 1 : even - std::prev(later)->events;
    if (std::min(before, after) > slack)
      return even;
    return before <= after ? even - before : even + after;
  }

  ShardSurvey::Begins ShardSurvey::beginsNear(Window const& window,
                                              edm::InputSource& source,
                                              SourceIndex const& index) {
    // The lumis that begin from `first` events on, up to the even cut and the next after it, but not past `last`.
    auto const beginsFrom = [&](std::uint64_t first, std::uint64_t last) {
      Begins begins;
      std::optional<edm::LuminosityBlockID> lumi;
      edm::EventAuxiliary next;
      std::uint64_t events = first - 1;
      dynamic_cast<SeekableSource&>(source).seek(index, events);
      while (events <= last && source.nextEvent(next)) {
        edm::LuminosityBlockID const own(next.run(), next.luminosityBlock());
        if (std::exchange(lumi, own).value_or(own) != own) {
          begins.push_back({events, false});
          if (events >= window.even)
            break;
        }
        events += source.itemType() == edm::InputSource::ItemType::IsEvent ? 1 : 0;
      }
      return begins;
    };
    // Ahead first: what lies further behind than that is of no use, and may be in many other files.
    Begins const later = beginsFrom(window.even, window.even + window.slack);
    std::uint64_t const reach = later.empty() ? window.slack : later.front().events - window.even;
    Begins begins = reach == 0 ? Begins{} : beginsFrom(window.even - reach, window.even - 1);
    begins.insert(begins.end(), later.begin(), later.end());
    return begins;
  }

  Cut ShardSurvey::cutAt(std::uint64_t events, edm::InputSource& source, SourceIndex const& index) {
    using ItemType = edm::InputSource::ItemType;
    dynamic_cast<SeekableSource&>(source).seek(index, events - 1);
    edm::EventAuxiliary last, next;
    while (source.nextEvent(last) && source.itemType() != ItemType::IsEvent) {
    }
    // It may be an empty lumi, which goes to the later shard.
    bool const dividesRun = source.nextEvent(next) && next.run() == last.run();
    return {.events = events,
            .dividesRun = dividesRun,
            .dividesLumi = dividesRun && next.luminosityBlock() == last.luminosityBlock()};
  }

  bool ShardSurvey::takeBySeeking(edm::InputSource& source, std::uint64_t maxEvents) const {
    auto* const seekable = dynamic_cast<SeekableSource*>(&source);
    if (!seekable)
      return false;
    SourceIndex const index = seekable->makeIndex(maxEvents);
    std::uint64_t const events = std::min(index.events, maxEvents);
    std::vector<Cut> cuts;
    for (unsigned cut = firstCut_; cut <= lastCut_; ++cut) {
      Window const window = windowOf(cut, events);
      std::uint64_t const before =
          window.slack == 0 ? window.even : window.nearestIn(beginsNear(window, source, index));
      cuts.push_back(before == 0 || before == events ? Cut{before} : cutAt(before, source, index));
    }
    write(events, cuts, &index);
    return true;
  }

  void ShardSurvey::endWalk(std::uint64_t events) const {
    std::vector<Cut> cuts;
    Cut begun;
    auto next = begins_.begin();
    for (unsigned cut = firstCut_; cut <= lastCut_; ++cut) {
      begun.events = windowOf(cut, events).nearestIn(begins_);
      for (; next != begins_.end() && next->events < begun.events; ++next)
        ++(next->isRun ? begun.runs : begun.lumis);
      bool const endsLumi = begun.events == events || (next != begins_.end() && next->events == begun.events);
      bool const endsRun = begun.events == events || (endsLumi && next->isRun);
      cuts.push_back(
          {begun.events, begun.runs - (endsRun ? 0 : 1), begun.lumis - (endsLumi ? 0 : 1), !endsRun, !endsLumi});
    }
    write(events, cuts, nullptr);
  }

  void ShardSurvey::write(std::uint64_t events, std::vector<Cut> const& cuts, SourceIndex const* index) const {
    std::vector<std::array<std::uint64_t, 3>> places;
    for (Cut const& cut : cuts)
      places.push_back({cut.events, cut.runs, cut.lumis});
    std::vector<std::uint64_t> sourceIndex;
    if (index) {
      sourceIndex.assign(index->notes.begin(), index->notes.end());
      sourceIndex.insert(sourceIndex.begin(), index->events);
    }
    nlohmann::json const survey{{"events", events},
                                {"cuts", places},
                                {"divides_run", std::ranges::any_of(cuts, &Cut::dividesRun)},
                                {"divides_lumi", std::ranges::any_of(cuts, &Cut::dividesLumi)},
                                {"source_index", sourceIndex}};
    if (!(std::ofstream(file_) << survey << '\n').flush())
      throw edm::Exception(edm::errors::FileWriteError) << "Cannot write the plan of shards to '" << file_ << "'.";
  }

}  // namespace septum::internal
