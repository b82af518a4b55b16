#pragma once

#include <TDirectory.h>

#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "FWCore/RootIO/bin/NTupleJoin.h"
#include "FWCore/RootIO/bin/ObjectSum.h"
#include "FWCore/RootIO/bin/TreeJoin.h"

namespace septum::internal::merging {

  /// What the directories of a merge share.
  struct MergeState {
    Choices choices;
    /// The input that is being read, for messages.
    std::string input;
    bool hasTrees = false;
    /// The paths of the histograms that a shard has rescaled in endJob.
    std::set<std::string> rescaled;
    /// All objects are tried, so that one attempt names all that is in the way.
    std::vector<std::string> refusals;
    std::vector<std::string> notes;
  };

  /// One directory of the merged file, with all that any part has in it. Its steps are taken in the order given here.
  class DirectoryMerge {
  public:
    /// `prefix` is its path, with a slash at the end unless it is the file itself.
    DirectoryMerge(TDirectory& target, std::string prefix, MergeState& state)
        : target_(target), prefix_(std::move(prefix)), state_(state) {}

    void add(TDirectory& part);
    void appendTrees(TDirectory& part);
    void write();
    void check(TDirectory& written);

  private:
    /// It has one of the last four.
    struct Entry {
      std::string name, className;
      bool isRefused = false;
      std::unique_ptr<DirectoryMerge> directory = {};
      std::optional<TreeJoin> tree = {};
      std::optional<NTupleJoin> ntuple = {};
      std::optional<ObjectSum> object = {};
    };

    void add(Entry& entry, TKey& key);
    void write(Entry& entry);
    /// Notes a failure of `step`, or an error that ROOT reports meanwhile, and leaves the entry alone from then on.
    void attempt(Entry& entry, std::function<void()> const& step);

    TDirectory& target_;
    std::string prefix_;
    MergeState& state_;
    /// In the order of their first appearance.
    std::deque<Entry> entries_;
    std::map<std::string, Entry*> byName_;
  };

}  // namespace septum::internal::merging
