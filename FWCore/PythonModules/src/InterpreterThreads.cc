#include "FWCore/PythonModules/src/InterpreterThreads.h"

#include <pybind11/pybind11.h>

#include <algorithm>
#include <system_error>

namespace septum::internal {

  std::shared_ptr<InterpreterThreads> InterpreterThreads::shared() {
    static std::mutex mutex;
    static std::weak_ptr<InterpreterThreads> current;
    std::scoped_lock const lock(mutex);
    auto threads = current.lock();
    if (!threads)
      current = threads = std::make_shared<InterpreterThreads>();
    return threads;
  }

  InterpreterThreads::~InterpreterThreads() {
    {
      std::scoped_lock const lock(mutex_);
      isEnding_ = true;
    }
    changed_.notify_all();
    for (std::thread& thread : threads_)
      thread.join();
  }

  void InterpreterThreads::run(std::function<void()> call, void const* exclusive, unsigned mostThreads) {
    std::scoped_lock const lock(mutex_);
    waiting_.push_back({std::move(call), exclusive});
    changed_.notify_one();
    try {
      if (threads_.size() < std::min<std::size_t>(running_ + waiting_.size(), mostThreads))
        threads_.emplace_back(&InterpreterThreads::serve, this);
    } catch (std::system_error const&) {
      // Fewer threads will do.
      if (threads_.empty())
        throw;
    }
  }

  void InterpreterThreads::serve() {
    // Python then knows the thread for all its life, so `threading.local` lasts from call to call.
    pybind11::gil_scoped_acquire const threadState;
    pybind11::gil_scoped_release const unlocked;
    auto const mayStart = [this](Call const& call) { return !call.exclusive || !busy_.contains(call.exclusive); };
    for (std::unique_lock lock(mutex_); !isEnding_;) {
      auto const next = std::ranges::find_if(waiting_, mayStart);
      if (next == waiting_.end()) {
        changed_.wait(lock);
        continue;
      }
      Call const call = std::move(*next);
      waiting_.erase(next);
      busy_.insert(call.exclusive);
      ++running_;
      // The end of this thread's last call may have freed another.
      if (std::ranges::any_of(waiting_, mayStart))
        changed_.notify_one();
      lock.unlock();
      call.action();
      lock.lock();
      --running_;
      busy_.erase(call.exclusive);
    }
  }

}  // namespace septum::internal
