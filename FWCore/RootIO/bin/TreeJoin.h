#pragma once

#include <TDirectory.h>
#include <TKey.h>
#include <TTree.h>

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "FWCore/RootIO/bin/ObjectSum.h"

namespace septum::internal::merging {

  /// The parts of one tree, joined with the union of their branches. Baskets are copied as they are. Every part is
  /// surveyed before the first is appended. All methods throw Refusal.
  class TreeJoin {
  public:
    TreeJoin(TDirectory& target, std::string path, Choices& choices);

    void survey(TKey& part);
    void append(TKey& part);
    void write(std::string const& name);
    void check(TKey& written) const;

    /// The branches that some part lacked, and that have fillers there.
    std::set<std::string> const& filled() const { return filled_; }

  private:
    void surveyProperties(TTree& part);
    void adopt(TTree& part, std::set<std::string> const& branches);

    TDirectory& target_;
    std::string path_;
    Choices& choices_;
    /// The output file owns it.
    TTree* joined_ = nullptr;
    /// By the name of each top branch.
    std::map<std::string, std::string> layouts_;
    Long64_t entries_ = 0;
    std::set<std::string> filled_;
    std::optional<ObjectSum> userInfo_;
    std::optional<std::pair<std::string, std::string>> index_;
  };

}  // namespace septum::internal::merging
