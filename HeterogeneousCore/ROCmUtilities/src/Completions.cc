// A wait has up to two steps. While it is young and has a counter, one thread polls that, which keeps it out of the
// driver's lock. After that a thread sleeps on a device event, which costs no processor time and also notices faults.
// Stream callbacks are slower than both, and do not fire after a fault.

#include "HeterogeneousCore/ROCmUtilities/interface/detail/Completions.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <utility>
#include <vector>

#include "HeterogeneousCore/HIPRuntime/interface/detail/Checking.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Stream.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal {
  namespace {

    using Callback = std::function<void(std::exception_ptr)>;
    using Clock = std::chrono::steady_clock;

    // The poller spins for this long after something has happened, and then looks between naps, which grow with the
    // wait.
    constexpr std::chrono::microseconds spinTime{200}, napTime{50};
    constexpr std::chrono::milliseconds longestPoll{20};
    // Started as they are needed. With more streams than this in flight, a callback may wait for earlier ones.
    constexpr std::size_t maximumSleepers = 8;

    struct CounterWait {
      StreamProgress const* progress;
      std::uint64_t value;
      Callback callback;
      Clock::time_point since = {};
    };

    struct EventWait {
      int device = 0;
      hipEvent_t event = nullptr;
      Callback callback;
    };

    class Completions {
    public:
      // Never destroyed: at exit, dropping a callback could wake a framework that is already gone.
      static Completions& instance() {
        static auto* const completions = new Completions;
        return *completions;
      }

      void add(CounterWait wait) {
        {
          std::scoped_lock const lock(mutex_);
          if (!poller_.joinable() && !exiting_) {
            poller_ = start(&Completions::poll);
          }
          added_.push_back(std::move(wait));
          isPolling_ = true;
          hasNews_.store(true, std::memory_order_relaxed);
        }
        wakePoller_.notify_one();
      }

      void add(hipStream_t stream, Callback callback) {
        EventWait wait{.callback = std::move(callback)};
        hipCheck(hipGetDevice(&wait.device));
        wait.event = takeEvent(wait.device);
        try {
          hipCheck(hipEventRecord(wait.event, stream));
          enqueue(wait);
        } catch (...) {
          static_cast<void>(hipEventDestroy(wait.event));
          throw;
        }
        wakeSleeper_.notify_one();
      }

      void finish() {
        std::unique_lock lock(mutex_);
        idle_.wait(lock, [this] { return hasStopped_ || (!isPolling_ && unfinished_ == 0); });
        if (hasStopped_) {  // No thread is left to end a wait, and the runtime may be gone.
          return;
        }
        for (auto const& [device, events] : std::exchange(spareEvents_, {})) {
          for (auto* event : events) {
            static_cast<void>(hipEventDestroy(event));
          }
        }
      }

    private:
      std::thread start(void (Completions::*loop)()) {
        if (!std::exchange(stopsAtExit_, true)) {
          // Registered after the runtime has started, so this runs before the runtime's own clean-up.
          std::atexit([] { instance().stop(); });
        }
        return std::thread(loop, this);
      }

      void stop() {
        {
          std::scoped_lock const lock(mutex_);
          exiting_ = true;
          hasNews_.store(true, std::memory_order_relaxed);
        }
        wakePoller_.notify_one();
        wakeSleeper_.notify_all();
        auto const join = [](std::thread& thread) {
          if (thread.joinable() && thread.get_id() != std::this_thread::get_id()) {  // A callback may call exit.
            thread.join();
          }
        };
        join(poller_);
        std::ranges::for_each(sleepers_, join);
        // Only now, since whoever has called `finish` may free the counters that the poller reads.
        std::scoped_lock const lock(mutex_);
        hasStopped_ = true;
        idle_.notify_all();
      }

      void poll() {
        for (Clock::time_point lastNews;;) {
          auto const now = Clock::now();
          if (hasNews_.load(std::memory_order_relaxed)) {
            if (!takeAdded(now)) {
              return;
            }
            lastNews = now;
          }
          if (callReached()) {
            lastNews = now;
          }
          passOldToSleepers(now);
          if (lastNews == now) {
            continue;
          }
          if (now - lastNews < spinTime && !isChecking()) {
            std::this_thread::yield();
          } else {
            rest(std::max<Clock::duration>(napTime, (now - lastNews) / 16));
          }
        }
      }

      // False if the process is exiting.
      bool takeAdded(Clock::time_point now) {
        std::scoped_lock const lock(mutex_);
        for (CounterWait& wait : added_) {
          polled_.emplace_back(std::move(wait)).since = now;
        }
        added_.clear();
        hasNews_.store(false, std::memory_order_relaxed);
        return !exiting_;
      }

      bool callReached() {
        for (CounterWait& wait : polled_) {
          if (wait.progress->hasReached(wait.value)) {
            std::exchange(wait.callback, nullptr)(nullptr);
          }
        }
        return forgetCalled();
      }

      bool forgetCalled() {
        return std::erase_if(polled_, [](CounterWait const& wait) { return !wait.callback; }) > 0;
      }

      // In the checking mode nothing runs until the driver is asked, so no wait is worth polling.
      void passOldToSleepers(Clock::time_point now) {
        while (!polled_.empty() && (now - polled_.front().since > longestPoll || isChecking())) {
          StreamProgress const& progress = *polled_.front().progress;
          std::uint64_t const value = polled_.front().value;
          auto const callbacks = std::make_shared<std::vector<Callback>>();
          for (CounterWait& wait : polled_) {
            if (wait.progress == &progress && wait.value <= value) {
              callbacks->push_back(std::exchange(wait.callback, nullptr));
            }
          }
          forgetCalled();

          auto const callAll = [callbacks](std::exception_ptr const& error) {
            for (Callback& callback : *callbacks) {
              std::exchange(callback, nullptr)(error);
            }
          };
          try {
            hipCheck(hipSetDevice(progress.device));
            add(progress.stream, callAll);
          } catch (...) {
            callAll(std::current_exception());
          }
        }
      }

      void rest(Clock::duration nap) {
        std::unique_lock lock(mutex_);
        auto const hasNews = [this] { return hasNews_.load(std::memory_order_relaxed); };
        if (!polled_.empty()) {
          wakePoller_.wait_for(lock, nap, hasNews);
        } else if (!hasNews()) {
          isPolling_ = false;
          idle_.notify_all();
          wakePoller_.wait(lock, hasNews);
        }
      }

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

      void enqueue(EventWait& wait) {
        std::scoped_lock const lock(mutex_);
        if (!exiting_ && unfinished_ >= sleepers_.size() && sleepers_.size() < maximumSleepers) {
          sleepers_.reserve(maximumSleepers);  // First, so that no running thread is dropped if this fails.
          sleepers_.push_back(start(&Completions::sleepOnEvents));
        }
        queue_.push_back(std::move(wait));
        ++unfinished_;
      }

      static std::exception_ptr sleepOn(EventWait const& wait) {
        try {
          hipCheck(hipSetDevice(wait.device));
          hipCheck(hipEventSynchronize(wait.event), "work queued on the device failed");
          return nullptr;
        } catch (...) {
          return std::current_exception();
        }
      }

      void sleepOnEvents() {
        std::unique_lock lock(mutex_);
        while (true) {
          wakeSleeper_.wait(lock, [this] { return exiting_ || !queue_.empty(); });
          if (exiting_) {
            return;
          }
          auto wait = std::move(queue_.front());
          queue_.pop_front();
          lock.unlock();
          auto const error = sleepOn(wait);
          lock.lock();
          if (exiting_) {
            queue_.push_back(std::move(wait));  // Neither called nor destroyed.
            return;
          }
          spareEvents_[wait.device].push_back(wait.event);
          lock.unlock();
          std::exchange(wait.callback, nullptr)(error);
          lock.lock();
          if (--unfinished_ == 0) {
            idle_.notify_all();
          }
        }
      }

      // The poller's own, oldest first.
      std::vector<CounterWait> polled_;

      // For all the rest.
      alignas(64) std::mutex mutex_;
      std::condition_variable wakePoller_, wakeSleeper_, idle_;
      bool stopsAtExit_ = false, exiting_ = false, hasStopped_ = false;

      std::thread poller_;
      std::vector<CounterWait> added_;
      std::atomic<bool> hasNews_ = false;  // also read without the lock
      bool isPolling_ = false;

      std::vector<std::thread> sleepers_;
      std::deque<EventWait> queue_;
      std::size_t unfinished_ = 0;  // queued, slept on, or in their callback
      std::map<int, std::vector<hipEvent_t>> spareEvents_;
    };

  }  // namespace

  void whenReached(StreamProgress const& progress, std::uint64_t value, Callback callback) {
    Completions::instance().add(CounterWait{&progress, value, std::move(callback)});
  }

  void finishCompletions() { Completions::instance().finish(); }

}  // namespace septum::internal

void septum::whenDone(hipStream_t stream, std::function<void(std::exception_ptr)> callback) {
  if (!callback) {
    throw std::invalid_argument("septum::whenDone was given an empty callback");
  }
  internal::Completions::instance().add(stream, std::move(callback));
}
