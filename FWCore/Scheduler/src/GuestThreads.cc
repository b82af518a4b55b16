#include "FWCore/Scheduler/src/GuestThreads.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace septum::internal {

  namespace {
    pid_t ownThreadId() { return static_cast<pid_t>(syscall(SYS_gettid)); }

    /// Its CPU time would not tell: where cores are short, a thread that needs one may get little of it.
    bool needsCore(pid_t thread) {
      std::string line;
      std::getline(std::ifstream("/proc/self/task/" + std::to_string(thread) + "/stat"), line);
      std::size_t const endOfName = line.rfind(')');
      return endOfName != std::string::npos && line.compare(endOfName, 3, ") R") == 0;
    }
  }  // namespace

  GuestThreads::Visit::Visit(GuestThreads& guests) : guests_(guests) {
    std::lock_guard const lock(guests_.mutex_);
    guests_.threads_.push_back(ownThreadId());
  }

  GuestThreads::Visit::~Visit() {
    std::lock_guard const lock(guests_.mutex_);
    std::erase(guests_.threads_, ownThreadId());
  }

  unsigned GuestThreads::sampleCores() {
    constexpr double weightOfSample = 0.25, nearlyWholeCore = 0.8;
    std::unique_lock lock(mutex_);
    std::vector<pid_t> const threads = threads_;
    lock.unlock();
    cores_ += weightOfSample * (double(std::ranges::count_if(threads, needsCore)) - cores_);
    return static_cast<unsigned>(cores_ + 1 - nearlyWholeCore);
  }

}  // namespace septum::internal
