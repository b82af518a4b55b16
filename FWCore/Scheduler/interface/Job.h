#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/Scheduler/interface/JobObserver.h"

namespace septum::internal {

  class ProductStore;
  class Schedule;

  /// A whole job, from its configuration. All its methods throw a cms::Exception for the job's first failure.
  class Job {
  public:
    /// Constructs the services and modules, and plans. Setting `stopRequested` ends the job in good order.
    Job(edm::ParameterSet const& configuration,
        std::atomic<bool>& stopRequested,
        std::vector<JobObserver*> observers = {});
    ~Job();

    /// Runs all that is left of the job, up to the destruction of its services.
    void run();
    /// For a job with one stream: runs it through its next event, whose products stay until the next call.
    ProductStore& runOneEvent();
    Schedule const& schedule() const;

  private:
    class Parts;
    std::unique_ptr<Parts> parts_;
  };

}  // namespace septum::internal
