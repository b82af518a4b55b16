#pragma once

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/WaitingTaskHolder.h"

namespace septum::internal {

  /// A second base class for a module whose work may outlast its event method. The event's end waits for that work.
  class AsyncModule {
  public:
    /// Asked once, of a job whose inputs are resolved.
    virtual bool mayLeaveWork() const = 0;

    /// Asked at the end of an event for which the module was started, even if it failed.
    virtual bool hasWorkLeft(edm::Event const& event) const = 0;
    /// If so: keeps the holder until that work has ended.
    virtual void awaitWorkLeft(edm::Event const& event, edm::WaitingTaskHolder holder) const = 0;

  protected:
    ~AsyncModule() = default;
  };

}  // namespace septum::internal
