#include "FWCore/Framework/interface/TriggerResults.h"

#include <algorithm>
#include <functional>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/Utilities/interface/Names.h"

namespace edm {

  TriggerNames::TriggerNames(Strings names) : names_(std::move(names)) {
    ParameterSet identity;
    identity.addParameter("@trigger_paths", names_);
    id_ = identity.id();
  }

  unsigned int TriggerNames::triggerIndex(std::string_view name) const {
    return static_cast<unsigned int>(std::find(names_.begin(), names_.end(), name) - names_.begin());
  }

  TriggerNames const& TriggerResults::names() const {
    static TriggerNames const none;
    return names_ ? *names_ : none;
  }

  bool TriggerResults::any(bool (HLTPathStatus::*holds)() const) const {
    return std::any_of(paths_.begin(), paths_.end(), std::mem_fn(holds));
  }

  HLTPathStatus const& TriggerResultsByName::at(std::string const& path) const {
    unsigned int const found = triggerIndex(path);
    if (found == size())
      throw Exception(errors::LogicError)
          << "There is no Path '" << path << "'." << septum::internal::didYouMean(path, triggerNames());
    return at(found);
  }

  TriggerNames const& EventBase::triggerNames(TriggerResults const& results) const { return results.names(); }

  TriggerResultsByName EventBase::triggerResultsByName(TriggerResults const& results) const {
    return TriggerResultsByName(results);
  }

}  // namespace edm
