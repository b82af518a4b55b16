#include "HeterogeneousCore/Device/src/ConstantsCache.h"

#include "FWCore/Framework/interface/EventSetup.h"

namespace septum::internal::offload {

  void const* ConstantsCache::read(QueuedWork& reader,
                                   ConditionRequest const& request,
                                   std::function<void const*(QueuedWork&)> const& upload) {
    unsigned long long const interval = request.datum->record->cacheIdentifier;
    std::unique_lock lock(mutex_);
    Copy& copy = copies_[{request.datum, reader.stream.device}];
    if (!copy.work || copy.interval != interval) {
      // An interval changes only when all earlier events have ended, so nobody uses the old copy.
      copy.work.reset();
      auto work = std::make_unique<QueuedWork>(reader.devices, reader.stream);
      copy.data = upload(*work);
      work->markAndClose();
      copy.interval = interval;
      copy.work = std::move(work);
    }
    lock.unlock();
    reader.stream.follow(copy.work->stream, copy.work->ticket());
    return copy.data;
  }

}  // namespace septum::internal::offload
