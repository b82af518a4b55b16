#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>

#include "FWCore/Framework/interface/detail/ConditionRequest.h"
#include "HeterogeneousCore/Device/src/QueuedWork.h"

namespace septum::internal::offload {

  /// Each device's copy of the EventSetup data that modules have read.
  class ConstantsCache {
  public:
    /// What `upload` has returned for this device and interval. The reader's work follows the upload.
    void const* read(QueuedWork& reader,
                     ConditionRequest const& request,
                     std::function<void const*(QueuedWork&)> const& upload);

  private:
    struct Copy {
      unsigned long long interval = 0;
      std::unique_ptr<QueuedWork> work;
      void const* data = nullptr;
    };

    std::mutex mutex_;
    std::map<std::pair<Datum const*, int>, Copy> copies_;
  };

}  // namespace septum::internal::offload
