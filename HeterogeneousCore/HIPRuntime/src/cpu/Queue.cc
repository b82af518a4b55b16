#include "HeterogeneousCore/HIPRuntime/src/cpu/Queue.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <system_error>
#include <thread>
#include <utility>

namespace septum::internal {
  namespace {
    std::atomic<bool> exiting = false;
    std::atomic<bool> faulted = false;
    constinit thread_local bool waitIsPromised = false;
    std::atomic<std::uint64_t> tickets = 0;

    /// Threads that drain queues. They are not TBB's: a stream must advance while all of those are busy or waiting,
    /// and its operations may block.
    ///
    /// One of them at a time is the lookout. It takes short naps for a while after the last offer, so that a thread
    /// that launches and then waits does not pay for a wake-up.
    class Background {
    public:
      static Background& instance() {
        // Never destroyed, as its threads are never joined: a kernel that does not end must not hold up the exit.
        static auto* const background = new Background;
        return *background;
      }

      void offer(Queue& queue) {
        std::lock_guard const lock(mutex_);
        offers_.push_back(&queue);
        appointLookout();
      }

      void hurry() { nap_.notify_one(); }

    private:
      static constexpr int maxThreads = 128;
      static constexpr int maxNaps = 20;
      static constexpr std::chrono::microseconds napTime{100};

      Background() {
        std::atexit([] { exiting = true; });
      }

      void appointLookout() {
        if (hasLookout_) {
          return;
        }
        if (sleepers_ > 0) {
          hasLookout_ = called_ = true;
          sleep_.notify_one();
        } else if (threads_ < maxThreads) {
          try {
            std::thread([this] { work(); }).detach();
            hasLookout_ = true;
            ++threads_;
          } catch (std::system_error const&) {
            // The offer stays, for the next thread that is free or waits for it.
            return;
          }
        }
      }

      [[noreturn]] void work() {
        std::unique_lock lock(mutex_);
        for (;;) {
          for (int naps = 0; offers_.empty() && naps < maxNaps; ++naps) {
            nap_.wait_for(lock, napTime);
          }
          hasLookout_ = false;
          if (!offers_.empty()) {
            drainFirst(lock);
            if (!std::exchange(hasLookout_, true)) {
              continue;
            }
          }
          ++sleepers_;
          sleep_.wait(lock, [this] { return called_; });
          called_ = false;
          --sleepers_;
        }
      }

      void drainFirst(std::unique_lock<std::mutex>& lock) {
        Queue* const queue = offers_.front();
        offers_.pop_front();
        if (!offers_.empty()) {
          appointLookout();
        }
        lock.unlock();
        queue->drain();
        lock.lock();
      }

      std::mutex mutex_;
      std::condition_variable nap_;
      std::condition_variable sleep_;
      std::deque<Queue*> offers_;
      int threads_ = 0;
      int sleepers_ = 0;
      bool hasLookout_ = false;
      bool called_ = false;
    };
  }  // namespace

  void promiseToWait(bool promised) { waitIsPromised = promised; }
  void faultDevice() { faulted = true; }
  bool hasFaulted() { return faulted.load(std::memory_order_relaxed); }

  void Milestone::hurry() const {
    if (queue != nullptr) {
      queue->release(count);
    }
    Background::instance().hurry();
  }

  Milestone Queue::push(std::unique_ptr<Operation> operation) {
    std::unique_lock lock(mutex_);
    operations_.push_back(std::move(operation));
    std::uint64_t const count = pushed_.load(std::memory_order_relaxed) + 1;
    pushed_.store(count, std::memory_order_release);
    if (isChecking()) {
      lastTicket_ = ++tickets;
    } else if (!waitIsPromised) {
      released_ = count;
      offerToBackground(lock);
    }
    return {this, count};
  }

  void Queue::release(std::uint64_t count) {
    std::unique_lock lock(mutex_);
    released_ = std::max(released_, count);
    offerToBackground(lock);
  }

  void Queue::finish(std::uint64_t count) {
    std::unique_lock lock(mutex_);
    while (!hasFinished(count)) {
      if (running_) {
        progress_.wait(lock);
      } else {
        runFirst(lock);
      }
    }
    offerToBackground(lock);
  }

  void Queue::drain() {
    std::unique_lock lock(mutex_);
    while (hasWorkForBackground() && !exiting) {
      runFirst(lock);
    }
    offered_ = false;
  }

  void Queue::runFirst(std::unique_lock<std::mutex>& lock) {
    auto operation = std::move(operations_.front());
    operations_.pop_front();
    running_ = true;
    lock.unlock();
    for (auto const& prerequisite : operation->prerequisites) {
      prerequisite.wait();
    }
    if (!hasFaulted()) {
      operation->run();
    }
    operation.reset();
    lock.lock();
    running_ = false;
    finished_.store(finished_.load(std::memory_order_relaxed) + 1, std::memory_order_release);
    progress_.notify_all();
  }

  // Whoever is running an operation offers the rest when it stops.
  void Queue::offerToBackground(std::unique_lock<std::mutex>& lock) {
    if (!offered_ && hasWorkForBackground()) {
      offered_ = true;
      lock.unlock();
      Background::instance().offer(*this);
    }
  }
}  // namespace septum::internal
