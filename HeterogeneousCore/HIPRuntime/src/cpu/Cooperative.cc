#include "HeterogeneousCore/HIPRuntime/src/cpu/Cooperative.h"

#include <condition_variable>
#include <mutex>
#include <system_error>
#include <thread>

#include "HeterogeneousCore/HIPRuntime/src/Driver.h"

namespace septum::internal {
  namespace {
    class Crew final : public GridBarrier {
    public:
      static Crew& instance() {
        // Never destroyed, as its threads are never joined.
        static auto* const crew = new Crew;
        return *crew;
      }

      bool reserve(size_t blocks) {
        std::lock_guard const lock(mutex_);
        try {
          for (; threads_ < blocks; ++threads_) {
            std::thread([this] { work(); }).detach();
          }
        } catch (std::system_error const&) {
          return false;
        }
        return true;
      }

      void run(RunningGrid const& grid) {
        std::lock_guard const turn(oneGrid_);
        std::unique_lock lock(mutex_);
        grid_ = &grid;
        unstarted_ = unfinished_ = volume(grid.blocks);
        started_.notify_all();
        finished_.wait(lock, [this] { return unfinished_ == 0; });
      }

      void arriveAndWait() override {
        std::unique_lock lock(mutex_);
        size_t const phase = phase_;
        ++arrived_;
        releaseIfAllArrived();
        released_.wait(lock, [&] { return phase_ != phase; });
      }

    private:
      [[noreturn]] void work() {
        std::unique_lock lock(mutex_);
        for (;;) {
          started_.wait(lock, [this] { return unstarted_ > 0; });
          size_t const block = volume(grid_->blocks) - unstarted_--;
          lock.unlock();
          runBlocks(*grid_, block, block + 1);
          lock.lock();
          // A block that has ended is not waited for.
          if (--unfinished_ == 0) {
            finished_.notify_one();
          }
          releaseIfAllArrived();
        }
      }

      void releaseIfAllArrived() {
        if (arrived_ == unfinished_) {
          arrived_ = 0;
          ++phase_;
          released_.notify_all();
        }
      }

      std::mutex oneGrid_;
      std::mutex mutex_;
      std::condition_variable started_;
      std::condition_variable released_;
      std::condition_variable finished_;
      RunningGrid const* grid_ = nullptr;
      size_t threads_ = 0;
      size_t unstarted_ = 0;
      size_t unfinished_ = 0;
      size_t arrived_ = 0;
      size_t phase_ = 0;
    };
  }  // namespace

  bool reserveCooperativeThreads(size_t blocks) { return Crew::instance().reserve(blocks); }

  void runCooperatively(RunningGrid grid) {
    grid.barrier = &Crew::instance();
    Crew::instance().run(grid);
  }
}  // namespace septum::internal
