#include "FWCore/EventFormat/interface/InputHistory.h"

#include <algorithm>
#include <functional>

namespace septum::internal {

  void InputHistory::addMadeUpIds(IdParts const& parts) {
    std::lock_guard const lock(mutex_);
    std::ranges::transform(madeUpIds_, parts, madeUpIds_.begin(), std::logical_or{});
  }

  std::vector<std::string> InputHistory::madeUpIds() const {
    std::lock_guard const lock(mutex_);
    std::vector<std::string> names;
    for (std::size_t part = 0; part != madeUpIds_.size(); ++part)
      if (madeUpIds_[part])
        names.emplace_back(idColumnNames[part]);
    return names;
  }

  void InputHistory::add(std::vector<StoredProcess> const& processes) {
    std::lock_guard const lock(mutex_);
    for (StoredProcess const& process : processes) {
      auto const hasName = [&](StoredProcess const& known) { return known.name == process.name; };
      if (std::ranges::any_of(processes_, [&](auto const& known) { return hasName(known) && known.id == process.id; }))
        continue;
      // Beside its namesake, so that the order of the names stays that of the processes.
      auto const namesake = std::find_if(processes_.rbegin(), processes_.rend(), hasName);
      processes_.insert(namesake == processes_.rend() ? processes_.end() : namesake.base(), process);
    }
  }

  std::vector<StoredProcess> InputHistory::processes() const {
    std::lock_guard const lock(mutex_);
    return processes_;
  }

}  // namespace septum::internal
