#pragma once

#include <map>
#include <string>
#include <vector>

#include "FWCore/Engine/interface/KeepRules.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"

namespace edm {
  class ParameterSetDescription;
}

namespace septum::internal {

  /// For messages.
  std::string describe(edm::ProductDescription const& product);

  /// Why a product that can be stored has no place in NanoAOD's trees; empty if it has one.
  std::string whyNotNanoAOD(edm::ProductDescription const& product);

  /// With `_` for each character that ROOT would take amiss in a branch's name.
  std::string branchNameFor(std::string name);

  /// What products and their branches are called in NanoAOD, and what else the configuration says of them.
  class NanoAODNames {
  public:
    explicit NanoAODNames(edm::ParameterSet const& parameters);
    static void fillDescription(edm::ParameterSetDescription& description);

    /// `label`, `label_instance`, or a column's name. The parameters call it so.
    static std::string ownNameOf(edm::ProductDescription const& product);

    bool isRenamed(edm::ProductDescription const& product) const { return newNames_.contains(ownNameOf(product)); }
    std::string nameOf(edm::ProductDescription const& product) const;
    /// One for each of its leaves; none if it cannot be stored.
    std::vector<std::string> branchesOf(edm::ProductDescription const& product) const;
    KeepRules::Namer namer() const;
    bool hasOneRow(edm::ProductDescription const& product) const;
    /// Empty if the configuration gives none.
    std::string titleOf(std::string const& branch) const;

    /// Throws a Configuration error if a parameter names something that is not among these.
    void requireUsed(std::vector<edm::ProductDescription const*> const& products,
                     std::vector<std::string> const& branches) const;

  private:
    std::map<std::string, std::string> newNames_, titles_;
    std::vector<std::string> oneRowTables_;
  };

}  // namespace septum::internal
