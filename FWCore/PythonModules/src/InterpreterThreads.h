#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <set>
#include <thread>
#include <vector>

namespace septum::internal {

  /// The threads that call a job's Python modules. Python cannot tell whether its lock is free, only wait for it. So
  /// these wait in place of the job's workers; and where Python's code lets go of the lock, they all run at once.
  class InterpreterThreads {
  public:
    /// The same for all who hold it at one time.
    static std::shared_ptr<InterpreterThreads> shared();
    ~InterpreterThreads();

    /// Calls with the same `exclusive` do not overlap, unless that is null. There are at most so many threads.
    void run(std::function<void()> call, void const* exclusive, unsigned mostThreads);

  private:
    struct Call {
      std::function<void()> action;
      void const* exclusive;
    };

    void serve();

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Call> waiting_;
    std::set<void const*> busy_;
    std::vector<std::thread> threads_;
    std::size_t running_ = 0;
    bool isEnding_ = false;
  };

}  // namespace septum::internal
