#pragma once

#include "FWCore/Engine/interface/AsyncModule.h"

namespace septum::internal {

  /// An AsyncModule that waits for outside work more than once before its event method. `mayLeaveWork` must be true.
  class StagedModule : public AsyncModule {
  public:
    /// Asked when the work of an `acquire` has ended well. If so, `acquire` is called again, on the same stream.
    virtual bool acquiresAgain(edm::Event const& event) const = 0;
    /// Asked while the work of an `acquire` that has returned is awaited. If so, that call has put the output in this
    /// cell, and those who read nothing else of the module's need not wait.
    virtual bool hasPutEarly(edm::Event const& /*event*/, unsigned /*cell*/) const { return false; }

  protected:
    ~StagedModule() = default;
  };

}  // namespace septum::internal
