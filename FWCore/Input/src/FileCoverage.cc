#include "FWCore/Input/src/FileCoverage.h"

#include <algorithm>

namespace septum::internal {

  namespace {
    std::vector<FileVisit::Mark> marksOf(FileVisit const& visit, EventReader::Options const& options) {
      if (visit.isFullyMarked())
        return visit.marks;
      auto const again = std::make_shared<FileVisit>(visit);
      again->marks.clear();
      again->wantsMarks = true;
      ChunkPool pool;
      EventNumbering::Columns idColumns{};
      FileScan(std::make_shared<InputFile>(visit.path, options.treeName), again, idColumns, options.selection, pool)
          .markLumis();
      return std::move(again->marks);
    }
  }  // namespace

  std::vector<edm::EventID> idsIn(std::shared_ptr<InputFile> const& table, edm::BranchType branch) {
    Chunk all;
    all.file = table;
    all.size = table->entries();
    EventNumbering::Columns idColumns{};
    EventNumbering::Cursors cursors;
    if (all.size > 0)
      EventNumbering(*table, 1, idColumns).readRunsAndLumis(all, cursors);
    std::vector<edm::EventID> ids;
    ids.reserve(all.size);
    for (std::size_t row = 0; row != all.size; ++row)
      ids.push_back(scopeId(branch, {all.runs[row], all.lumis[row], 0}));
    return ids;
  }

  FileCoverage::FileCoverage(FileVisit const& visit,
                             std::vector<edm::EventID> const& lumis,
                             EventReader::Options const& options,
                             ProcessedEvents const& processed)
      : selection_(options.selection),
        fileBegin_(visit.selectedBefore),
        jobBegin_(options.skipEvents),
        shardBegin_(jobBegin_ + processed.first),
        shardEnd_(shardBegin_ + processed.count),
        jobEnd_(jobBegin_ + processed.countInJob),
        hasGap_(!selection_.acceptsAll()) {
    std::uint64_t const fileEnd = fileBegin_ + visit.entries;
    if ((processed.count == 0 && !processed.endJob) || (fileBegin_ < shardBegin_ && fileEnd <= shardBegin_))
      carriesAll_ = false;
    else if (selection_.acceptsAll() && visit.entries > 0 && fileBegin_ >= shardBegin_ && fileEnd <= shardEnd_)
      carriesAll_ = true;
    if (carriesAll_)
      return;

    auto const marks = marksOf(visit, options);
    // A file with no selected event goes with the next event, or else with the end of the job.
    if (processed.endJob && (marks.empty() || marks.back().selectedBefore == fileBegin_))
      jobEnd_ = ++shardEnd_;
    addEvents(marks);
    addEmptyLumis(lumis);
  }

  void FileCoverage::addEvents(std::vector<FileVisit::Mark> const& marks) {
    for (std::size_t index = 1; index < marks.size(); ++index) {
      auto const &start = marks[index - 1], &next = marks[index];
      edm::EventID const lumi{start.run, start.lumi, 0};
      std::uint64_t const first = std::max(start.selectedBefore, jobBegin_),
                          end = std::min(next.selectedBefore, jobEnd_);
      add(lumi, first < end ? first : never, first + (next.entry - start.entry) != end);
      if (next.selectedBefore != start.selectedBefore)
        scopes_[edm::InLumi][lumi].lastEvent = next.selectedBefore - 1;
    }
  }

  void FileCoverage::addEmptyLumis(std::vector<edm::EventID> const& lumis) {
    std::uint64_t before = fileBegin_;
    for (edm::EventID const& lumi : lumis)
      if (auto const known = scopes_[edm::InLumi].find(lumi); known != scopes_[edm::InLumi].end()) {
        before = known->second.lastEvent.value_or(before);
      } else {
        std::uint64_t const tiedTo = selection_.acceptsLumi(lumi) ? ifInJob(before) : never;
        add(lumi, tiedTo, tiedTo == never);
      }
  }

  void FileCoverage::add(edm::EventID const& lumi, std::uint64_t tiedTo, bool hasGap) {
    hasGap_ |= hasGap;
    for (auto const branch : {edm::InLumi, edm::InRun}) {
      Scope& scope = scopes_[branch][scopeId(branch, lumi)];
      scope.tiedTo = std::min(scope.tiedTo, tiedTo);
      scope.hasGap |= hasGap;
    }
  }

  FileCoverage::Verdict FileCoverage::of(edm::BranchType branch, edm::EventID const& id) const {
    if (carriesAll_)
      return {*carriesAll_, false};
    auto const known = scopes_[branch].find(id);
    // Of a run that has neither events nor lumis here, it is not known which part of the file it covers.
    Scope const scope = known != scopes_[branch].end()
                            ? known->second
                            : Scope{selection_.mayAcceptRun(id.run()) ? ifInJob(fileBegin_) : never, {}, hasGap_};
    return {scope.tiedTo >= shardBegin_ && scope.tiedTo < shardEnd_, scope.tiedTo != never && scope.hasGap};
  }

  std::vector<edm::EventID> FileCoverage::partialIds(edm::BranchType branch) const {
    std::vector<edm::EventID> ids;
    for (auto const& [id, scope] : scopes_[branch])
      if (scope.tiedTo != never && scope.hasGap)
        ids.push_back(id);
    return ids;
  }

}  // namespace septum::internal
