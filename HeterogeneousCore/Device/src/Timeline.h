#pragma once

#include <memory>

#include "FWCore/ServiceRegistry/interface/ActivityRegistry.h"
#include "HeterogeneousCore/Device/interface/detail/DeviceStream.h"

namespace septum::internal::offload {

  /// Times the stages of one call, for the services that watch `deviceWorkSignal_`.
  class Timeline {
  public:
    struct Subject {
      edm::ActivityRegistry& registry;
      edm::ModuleDescription const& module;
      DeviceStream const& stream;
      unsigned events;
    };

    /// `Other` is not worth telling of.
    enum class Stage { Other, Upload, Kernels, Download };

    virtual ~Timeline() = default;

    /// Names what has been queued since the last stage.
    virtual void endStage(Stage stage) = 0;
    /// Has the signal emitted once the work has ended.
    virtual void report() = 0;
  };

  /// For work that has ended when its stage does. Only the kernels are told of.
  std::shared_ptr<Timeline> timelineByHostClock(Timeline::Subject const& subject);
  std::shared_ptr<Timeline> timelineByDeviceEvents(Timeline::Subject const& subject);

}  // namespace septum::internal::offload
