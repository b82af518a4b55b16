#pragma once

#include <functional>

namespace septum::internal {

  /// A further base class for a BatchedModule that calls an interpreter. Such a call costs much whatever its size, so
  /// the module gets larger batches. And it may have to wait for the interpreter's lock, which no worker is to do.
  class InterpretedModule {
  public:
    /// Has `launch` called once, on a thread that is no worker. That calls `launchBatch`, and throws nothing. `threads`
    /// is how many the job has: with one, there is nothing to wait for, and this is not called.
    virtual void runLaunch(std::function<void()> launch, unsigned threads) const = 0;

  protected:
    ~InterpretedModule() = default;
  };

}  // namespace septum::internal
