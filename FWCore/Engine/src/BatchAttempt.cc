#include "FWCore/Engine/interface/BatchAttempt.h"

#include <mutex>
#include <utility>

namespace septum::internal {

  namespace {
    std::mutex repeatedModulesMutex;
    std::set<std::string> repeatedModules;
  }  // namespace

  __thread BatchAttempt* currentBatchAttempt __attribute__((tls_model("initial-exec"))) = nullptr;

  BatchAttempt::BatchAttempt() { currentBatchAttempt = this; }

  BatchAttempt::~BatchAttempt() { currentBatchAttempt = nullptr; }

  void BatchAttempt::holdBack(void const* total, void* held, std::function<void(bool)> settle) {
    additions_.push_back({total, held, std::move(settle)});
  }

  void* BatchAttempt::find(void const* total) const {
    for (Addition const& addition : additions_)
      if (addition.total == total)
        return addition.held;
    return nullptr;
  }

  std::function<void(bool)> BatchAttempt::handOver() {
    return [additions = std::exchange(additions_, {})](bool counts) {
      for (auto addition = additions.rbegin(); addition != additions.rend(); ++addition)
        addition->settle(counts);
    };
  }

  void BatchAttempt::end(bool isRepeated, std::string const& moduleLabel) {
    if (isRepeated) {
      std::scoped_lock const lock(repeatedModulesMutex);
      repeatedModules.insert(moduleLabel);
    }
    handOver()(!isRepeated);
  }

  std::set<std::string> BatchAttempt::takeRepeatedModules() {
    std::scoped_lock const lock(repeatedModulesMutex);
    return std::exchange(repeatedModules, {});
  }

}  // namespace septum::internal
