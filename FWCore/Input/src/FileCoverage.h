#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "FWCore/Engine/interface/ColumnSource.h"
#include "FWCore/Input/src/EventReader.h"
#include "FWCore/Utilities/interface/Transition.h"

namespace septum::internal {

  /// A lumi's or run's id, with 0 for the parts that it lacks.
  inline edm::EventID scopeId(edm::BranchType branch, edm::EventID const& id) {
    return {id.run(), branch == edm::InLumi ? id.luminosityBlock() : 0, 0};
  }

  /// Those of all entries of a file's runs or lumis.
  std::vector<edm::EventID> idsIn(std::shared_ptr<InputFile> const& table, edm::BranchType branch);

  /// Decides which of the lumis and runs that one file lists are carried. Each is tied to one event: its first that
  /// the job processes or, if it has none at all, the one before it. So exactly one shard carries it.
  class FileCoverage {
  public:
    struct Verdict {
      bool isCarried;
      /// Whether the whole job processes some of it, but not all.
      bool isPartial;
    };

    /// `lumis` are those that the file lists, in order. The file is opened again if the job has ended or begun in it.
    FileCoverage(FileVisit const& visit,
                 std::vector<edm::EventID> const& lumis,
                 EventReader::Options const& options,
                 ProcessedEvents const& processed);

    Verdict of(edm::BranchType branch, edm::EventID const& id) const;
    /// Those with events of which the whole job processes some, but not all.
    std::vector<edm::EventID> partialIds(edm::BranchType branch) const;

  private:
    static constexpr std::uint64_t never = ~std::uint64_t{};

    /// Events are counted as in FileVisit.
    struct Scope {
      std::uint64_t tiedTo = never;
      std::optional<std::uint64_t> lastEvent;
      bool hasGap = false;
    };

    void addEvents(std::vector<FileVisit::Mark> const& marks);
    void addEmptyLumis(std::vector<edm::EventID> const& lumis);
    void add(edm::EventID const& lumi, std::uint64_t tiedTo, bool hasGap);
    std::uint64_t ifInJob(std::uint64_t event) const { return event >= jobBegin_ && event < jobEnd_ ? event : never; }

    EventSelection const& selection_;
    std::uint64_t const fileBegin_, jobBegin_, shardBegin_;
    std::uint64_t shardEnd_, jobEnd_;
    /// Set if the file lies wholly inside the shard, or outside.
    std::optional<bool> carriesAll_;
    bool hasGap_;
    std::map<edm::EventID, Scope> scopes_[edm::NumBranchTypes];
  };

}  // namespace septum::internal
