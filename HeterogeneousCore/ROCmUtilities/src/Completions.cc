// whenDone: a few threads sleep on device events. Stream callbacks are slower, and do not fire after a fault.

#include "HeterogeneousCore/ROCmUtilities/interface/detail/Completions.h"

#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <map>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "HeterogeneousCore/ROCmUtilities/interface/Stream.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal {
  namespace {

    // Started as they are needed. With more streams than this in flight, a callback may wait for earlier ones.
    constexpr std::size_t maximumWaiters = 8;

    struct Completion {
      int device = 0;
      hipEvent_t event = nullptr;
      std::function<void(std::exception_ptr)> callback;
    };

    class Completions {
    public:
      // Never destroyed: at exit, dropping a callback could wake a framework that is already gone.
      static Completions& instance() {
        static auto* const completions = new Completions;
        return *completions;
      }

      void add(hipStream_t stream, std::function<void(std::exception_ptr)> callback) {
        Completion completion{.callback = std::move(callback)};
        hipCheck(hipGetDevice(&completion.device));
        completion.event = takeEvent(completion.device);
        try {
          hipCheck(hipEventRecord(completion.event, stream));
          enqueue(completion);
        } catch (...) {
          static_cast<void>(hipEventDestroy(completion.event));
          throw;
        }
        work_.notify_one();
      }

      void finish() {
        std::unique_lock lock(mutex_);
        idle_.wait(lock, [this] { return unfinished_ == 0; });
        for (auto const& [device, events] : std::exchange(spareEvents_, {})) {
          for (auto* event : events) {
            static_cast<void>(hipEventDestroy(event));
          }
        }
      }

    private:
      hipEvent_t takeEvent(int device) {
        hipEvent_t event = nullptr;
        std::unique_lock lock(mutex_);
        if (auto& spare = spareEvents_[device]; !spare.empty()) {
          event = spare.back();
          spare.pop_back();
        } else {
          lock.unlock();
          hipCheck(hipEventCreateWithFlags(&event, hipEventBlockingSync | hipEventDisableTiming));
        }
        return event;
      }

      void enqueue(Completion& completion) {
        std::scoped_lock const lock(mutex_);
        if (!exiting_ && unfinished_ >= waiters_.size() && waiters_.size() < maximumWaiters) {
          if (waiters_.empty()) {
            // Registered after the runtime has started, so this runs before the runtime's own clean-up.
            std::atexit([] { instance().stop(); });
          }
          waiters_.emplace_back([this] { serve(); });
        }
        queue_.push_back(std::move(completion));
        ++unfinished_;
      }

      static std::exception_ptr waitFor(Completion const& completion) {
        try {
          hipCheck(hipSetDevice(completion.device));
          hipCheck(hipEventSynchronize(completion.event), "work queued on the device failed");
          return nullptr;
        } catch (...) {
          return std::current_exception();
        }
      }

      void serve() {
        std::unique_lock lock(mutex_);
        while (true) {
          work_.wait(lock, [this] { return exiting_ || !queue_.empty(); });
          if (exiting_) {
            return;
          }
          auto completion = std::move(queue_.front());
          queue_.pop_front();
          lock.unlock();
          auto const error = waitFor(completion);
          lock.lock();
          if (exiting_) {
            queue_.push_back(std::move(completion));  // Neither called nor destroyed.
            return;
          }
          spareEvents_[completion.device].push_back(completion.event);
          lock.unlock();
          std::exchange(completion.callback, nullptr)(error);
          lock.lock();
          if (--unfinished_ == 0) {
            idle_.notify_all();
          }
        }
      }

      void stop() {
        {
          std::scoped_lock const lock(mutex_);
          exiting_ = true;
        }
        work_.notify_all();
        for (auto& waiter : waiters_) {
          if (waiter.get_id() != std::this_thread::get_id()) {  // A callback may be what calls exit.
            waiter.join();
          }
        }
      }

      std::mutex mutex_;
      std::condition_variable work_;
      std::condition_variable idle_;
      std::deque<Completion> queue_;
      std::size_t unfinished_ = 0;  // queued, waited for, or in their callback
      std::map<int, std::vector<hipEvent_t>> spareEvents_;
      std::vector<std::thread> waiters_;
      bool exiting_ = false;
    };

  }  // namespace

  void finishCompletions() { Completions::instance().finish(); }

}  // namespace septum::internal

void septum::whenDone(hipStream_t stream, std::function<void(std::exception_ptr)> callback) {
  if (!callback) {
    throw std::invalid_argument("septum::whenDone was given an empty callback");
  }
  internal::Completions::instance().add(stream, std::move(callback));
}
