#include "FWCore/Framework/interface/TriggerNamesService.h"

#include <algorithm>
#include <utility>

#include "FWCore/Framework/interface/TriggerResults.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/Names.h"

namespace edm::service {

  TriggerNamesService::TriggerNamesService(std::vector<ParameterSet> const& paths,
                                           std::string processName,
                                           bool wantSummary)
      : processName_(std::move(processName)), wantSummary_(wantSummary) {
    for (auto const& path : paths) {
      Paths& kind = path.getParameter<bool>("isEndPath") ? endPaths_ : paths_;
      kind.names.push_back(path.getParameter<std::string>("name"));
      kind.modules.push_back(path.getParameter<Strings>("modules"));
    }
  }

  bool TriggerNamesService::getTrigPaths(TriggerResults const& results, Strings& names) const {
    names = results.names().triggerNames();
    return names.size() == results.size();
  }

  auto TriggerNamesService::Paths::find(std::string const& name) const -> size_type {
    return std::ranges::find(names, name) - names.begin();
  }

  auto TriggerNamesService::Paths::modulesOf(std::string const& name) const -> Strings const& {
    if (size_type const index = find(name); index < names.size())
      return modules[index];
    throw Exception(errors::NotFound) << "There is no path '" << name << "' among: " << septum::internal::join(names);
  }

}  // namespace edm::service
