#pragma once

#include <sys/types.h>

#include <mutex>
#include <vector>

namespace septum::internal {

  /// The threads that launch batches but are not the pool's. Only the system knows whether such a thread needs a core,
  /// or waits for an interpreter.
  class GuestThreads {
  public:
    /// Makes the calling thread one of them, for a scope.
    class Visit {
    public:
      explicit Visit(GuestThreads& guests);
      Visit(Visit const&) = delete;
      Visit& operator=(Visit const&) = delete;
      ~Visit();

    private:
      GuestThreads& guests_;
    };

    /// How many cores they have kept busy over its last few calls. For one thread, at a steady pace.
    unsigned sampleCores();

  private:
    std::mutex mutex_;
    std::vector<pid_t> threads_;
    double cores_ = 0;
  };

}  // namespace septum::internal
