#include "FWCore/Input/src/ReadAhead.h"

#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <queue>
#include <utility>

namespace septum::internal {

  namespace {
    std::size_t otherThreads() { return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency() - 1); }
  }  // namespace

  class ReadAhead::Work : public std::enable_shared_from_this<Work> {
  public:
    explicit Work(std::vector<Lane> lanes) : lanes_(std::move(lanes)) {
      for (std::size_t lane = 0; lane != lanes_.size(); ++lane)
        idle_.push_back(lane);
    }

    void push(Chunk& chunk) {
      std::scoped_lock const lock{mutex_};
      for (auto const lane : idle_)
        ready_.emplace(first_ + queue_.size(), lane);
      idle_.clear();
      queue_.push_back({&chunk, lanes_.size()});
    }

    Chunk& pop() {
      Lock lock{mutex_};
      callHelpers();
      while (queue_.front().lanesLeft != 0)
        if (!step(lock))
          progress_.wait(lock);
      Chunk& chunk = *queue_.front().chunk;
      queue_.pop_front();
      ++first_;
      return chunk;
    }

    void stop() {
      Lock lock{mutex_};
      isStopped_ = true;
      progress_.wait(lock, [this] { return busy_ == 0; });
    }

  private:
    using Lock = std::unique_lock<std::mutex>;
    /// The number of a lane's next chunk, and the lane.
    using Step = std::pair<std::uint64_t, std::size_t>;

    struct Entry {
      Chunk* chunk;
      std::size_t lanesLeft;
    };

    void callHelpers() {
      for (; helpers_ < std::min(otherThreads(), ready_.size()); ++helpers_)
        tbb::this_task_arena::enqueue([work = shared_from_this()] { work->help(); });
    }

    void help() {
      Lock lock{mutex_};
      while (!isStopped_ && step(lock)) {
      }
      --helpers_;
    }

    /// Runs the lane that is furthest behind on one chunk. False if no lane can run.
    bool step(Lock& lock) {
      if (ready_.empty())
        return false;
      auto const [number, lane] = ready_.top();
      ready_.pop();
      Entry& entry = queue_[number - first_];
      if (!entry.chunk->error)
        run(lanes_[lane], *entry.chunk, lock);
      --entry.lanesLeft;
      if (number + 1 == first_ + queue_.size())
        idle_.push_back(lane);
      else
        ready_.emplace(number + 1, lane);
      progress_.notify_all();
      return true;
    }

    void run(Lane const& lane, Chunk& chunk, Lock& lock) {
      ++busy_;
      lock.unlock();
      std::exception_ptr error;
      try {
        lane(chunk);
      } catch (...) {
        error = std::current_exception();
      }
      lock.lock();
      --busy_;
      if (!chunk.error)
        chunk.error = std::move(error);
    }

    std::vector<Lane> const lanes_;
    std::mutex mutex_;
    std::condition_variable progress_;
    std::deque<Entry> queue_;
    std::uint64_t first_ = 0;  // the number of the queue's first chunk
    std::priority_queue<Step, std::vector<Step>, std::greater<>> ready_;
    std::vector<std::size_t> idle_;  // lanes that have passed every chunk
    std::size_t helpers_ = 0, busy_ = 0;
    bool isStopped_ = false;
  };

  ReadAhead::ReadAhead(std::vector<Lane> lanes) : work_(std::make_shared<Work>(std::move(lanes))) {}

  ReadAhead::~ReadAhead() { work_->stop(); }

  std::size_t ReadAhead::room() const {
    // Enough to cover the decompression of a large page. It is refilled by halves, so that helpers are woken seldom.
    constexpr std::size_t depth = 16;
    if (otherThreads() == 0)
      return empty() ? 1 : 0;
    return size_ <= depth / 2 ? depth - size_ : 0;
  }

  void ReadAhead::push(Chunk& chunk) {
    work_->push(chunk);
    ++size_;
  }

  Chunk& ReadAhead::pop() {
    --size_;
    return work_->pop();
  }

}  // namespace septum::internal
