#include "HeterogeneousCore/Device/src/ConstantsCache.h"

#include "FWCore/Framework/interface/detail/Conditions.h"

namespace septum::internal::offload {

  void const* ConstantsCache::read(Work& reader,
                                   ConditionRequest const& request,
                                   std::function<void const*(Work&)> const& upload) {
    unsigned long long const interval = request.datum->record->cacheIdentifier;
    std::unique_lock lock(mutex_);
    Copy& copy = copies_[{request.datum, reader.lane.device}];
    if (!copy.work || copy.interval != interval) {
      // An interval changes only when all earlier events have ended, so nobody uses the old copy.
      copy.work.reset();
      auto work = std::make_unique<Work>(reader.devices, reader.lane);
      copy.data = upload(*work);
      work->markAndClose();
      copy.interval = interval;
      copy.work = std::move(work);
    }
    lock.unlock();
    reader.lane.follow(copy.work->lane, copy.work->ticket());
    return copy.data;
  }

}  // namespace septum::internal::offload
