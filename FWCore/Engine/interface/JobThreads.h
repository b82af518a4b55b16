#pragma once

namespace septum::internal {

  class Runnable {
  public:
    virtual void run() = 0;

  protected:
    ~Runnable() = default;
  };

  /// The threads that run a job's modules, for a module that has more to do once some outside work has ended.
  class JobThreads {
  public:
    /// Any thread may call this. The job waits for the work only if that keeps a module's holder.
    virtual void submit(Runnable& work) = 0;

  protected:
    ~JobThreads() = default;
  };

  /// Set in every call of a module for an event or a batch.
  extern __thread JobThreads* currentJobThreads __attribute__((tls_model("initial-exec")));

}  // namespace septum::internal
