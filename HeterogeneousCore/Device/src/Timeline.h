#pragma once

#include <memory>
#include <vector>

#include "FWCore/Framework/interface/detail/ModuleState.h"
#include "HeterogeneousCore/Device/src/QueuedWork.h"

namespace septum::internal::offload {

  /// Times the stages of a call on its device, if a service watches `deviceWorkSignal_`.
  class Timeline {
  public:
    Timeline(ModuleState const& module, QueuedWork const& work, unsigned events);

    /// What has been queued since the last stage is called this; null if there is nothing to tell of.
    void endStage(char const* what) {
      if (stages_)
        stamp(what);
    }
    /// Has the signal emitted once the work has ended.
    void report();

  private:
    struct Stages;
    void stamp(char const* what);

    std::shared_ptr<Stages> stages_;
  };

}  // namespace septum::internal::offload
