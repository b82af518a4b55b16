#include "FWCore/Input/src/ReadAhead.h"

#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <exception>
#include <mutex>
#include <queue>
#include <utility>
#include <vector>

#include "FWCore/Utilities/interface/SanitizerHints.h"

namespace septum::internal {

  class ReadAhead::Work : public std::enable_shared_from_this<Work> {
  public:
    explicit Work(Options options) : options_(options) {}

    void push(Filler fill, bool beginsStripe) {
      std::scoped_lock const lock{mutex_};
      Entry const* const before = beginsStripe || queue_.empty() ? nullptr : &queue_.back();
      auto const number = first_ + queue_.size();
      Entry& entry = queue_.emplace_back(Entry{std::move(fill), beginsStripe, options_.parts});
      entry.parts.resize(options_.parts);
      for (std::size_t part = 0; part != options_.parts; ++part) {
        entry.parts[part].obstacles = (before && !before->parts[part].isDone) + (options_.firstPartLeads && part != 0);
        if (entry.parts[part].obstacles == 0)
          ready_.emplace(number, part);
      }
    }

    bool pop() {
      Lock lock{mutex_};
      bool const wasComplete = queue_.front().partsLeft == 0;
      // Only this queue's own work: any task of the pool might ask for the source, which this thread holds.
      while (queue_.front().partsLeft != 0)
        if (ready_.empty())
          progress_.wait(lock);
        else
          fillOne(lock);
      auto const error = std::move(queue_.front().error);
      queue_.pop_front();
      ++first_;
      startTasks(lock);
      if (error)
        std::rethrow_exception(error);
      return wasComplete;
    }

    void stop() {
      Lock lock{mutex_};
      isStopped_ = true;
      progress_.wait(lock, [this] { return busy_ == 0; });
    }

  private:
    using Lock = std::unique_lock<std::mutex>;
    /// The number of a chunk, and one of its parts.
    using Step = std::pair<std::uint64_t, std::size_t>;

    struct Part {
      std::uint8_t obstacles = 0;
      bool isDone = false;
    };

    struct Entry {
      Filler fill;
      bool beginsStripe;
      std::size_t partsLeft;
      std::vector<Part> parts = {};
      std::exception_ptr error = {};
    };

    /// Sees to it that a task is on its way for each part that is ready, as far as there are threads. Unlocks.
    void startTasks(Lock& lock) {
      auto const threads = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
      auto const wanted = isStopped_ || threads == 1 ? 0 : std::min(ready_.size(), threads - std::min(busy_, threads));
      auto const count = wanted - std::min(wanted, tasksQueued_);
      tasksQueued_ += count;
      if (count != 0)
        keptForTasks_ = shared_from_this();
      SEPTUM_TELL_SANITIZER(release, this);
      lock.unlock();
      for (std::size_t i = 0; i != count; ++i)
        tbb::this_task_arena::enqueue([this] { runTask(); });
    }

    /// It soon gives way, so that the events of finished chunks do not wait until the whole queue is filled.
    void runTask() {
      using Clock = std::chrono::steady_clock;
      auto const end = Clock::now() + std::chrono::milliseconds(1);
      SEPTUM_TELL_SANITIZER(acquire, this);
      auto const kept = shared_from_this();
      Lock lock{mutex_};
      if (--tasksQueued_ == 0)
        keptForTasks_.reset();
      while (!isStopped_ && !ready_.empty() && Clock::now() < end)
        fillOne(lock);
      startTasks(lock);
    }

    void fillOne(Lock& lock) {
      auto const [number, part] = ready_.top();
      ready_.pop();
      Entry& entry = queue_[number - first_];
      bool const hasFailed = entry.error != nullptr;
      ++busy_;
      startTasks(lock);
      std::exception_ptr error;
      try {
        if (!hasFailed)
          entry.fill(part);
      } catch (...) {
        error = std::current_exception();
      }
      lock.lock();
      --busy_;
      if (!entry.error)
        entry.error = std::move(error);
      finish(number, part);
    }

    void finish(std::uint64_t number, std::size_t part) {
      auto const index = number - first_;
      queue_[index].parts[part].isDone = true;
      --queue_[index].partsLeft;
      if (index + 1 != queue_.size() && !queue_[index + 1].beginsStripe)
        removeObstacle(number + 1, part);
      if (options_.firstPartLeads && part == 0)
        for (std::size_t other = 1; other != options_.parts; ++other)
          removeObstacle(number, other);
      progress_.notify_one();
    }

    void removeObstacle(std::uint64_t number, std::size_t part) {
      if (--queue_[number - first_].parts[part].obstacles == 0)
        ready_.emplace(number, part);
    }

    Options const options_;
    std::mutex mutex_;
    std::condition_variable progress_;
    std::deque<Entry> queue_;
    std::uint64_t first_ = 0;  // the number of the queue's first chunk
    std::priority_queue<Step, std::vector<Step>, std::greater<>> ready_;
    std::size_t tasksQueued_ = 0, busy_ = 0;
    /// Not in the tasks themselves, where the thread sanitizer would see it raced.
    std::shared_ptr<Work> keptForTasks_;
    bool isStopped_ = false;
  };

  ReadAhead::ReadAhead(Options options) : work_(std::make_shared<Work>(options)) {}

  ReadAhead::~ReadAhead() { work_->stop(); }

  void ReadAhead::push(Filler fill, bool beginsStripe) { work_->push(std::move(fill), beginsStripe); }

  bool ReadAhead::pop() { return work_->pop(); }

}  // namespace septum::internal
