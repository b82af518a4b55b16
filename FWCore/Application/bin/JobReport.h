#pragma once

#include <chrono>
#include <map>
#include <mutex>

#include "FWCore/Application/bin/JsonFile.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/Scheduler/interface/JobObserver.h"

namespace septum::internal {

  /// What `--report` writes. It has every field from the start, so a job that fails early gives the same form.
  class JobReport : public JobObserver {
  public:
    explicit JobReport(std::string const& fileName);

    void configured(edm::ParameterSet const& job);
    void watch(Options& options, edm::ActivityRegistry& registry) override;
    void counted(Schedule const& schedule, Tally const& tally, double loopSeconds) override;
    /// `error` may be null.
    void write(int exitCode, cms::Exception const* error);

  private:
    struct DeviceUse {
      std::uint64_t batches = 0;
      double seconds = 0;
    };

    JsonFile file_;
    Json content_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
    bool timesDevices_ = false;
    std::mutex mutex_;
    std::map<unsigned, DeviceUse> deviceUse_;  // by module
  };

}  // namespace septum::internal
