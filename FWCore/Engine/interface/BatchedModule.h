#pragma once

#include "FWCore/Engine/interface/Batch.h"
#include "FWCore/Framework/interface/WaitingTaskHolder.h"
#include "FWCore/Framework/interface/detail/ModuleClass.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/ParameterSet/interface/ParameterSetDescription.h"

namespace septum {

  namespace internal {
    struct BatchSettings {
      static constexpr unsigned largestSize = 65536;

      /// The most events in a batch; 0 leaves that to the scheduler.
      unsigned size = 0;
      /// For how long an event waits for its batch to fill.
      double deadlineSeconds = 0;
      /// Among the job's batched modules. The planner fills it in.
      unsigned index = 0;
    };
  }  // namespace internal

  /// A second base class for a `global` module that works on many events at once. Once the holder of a launch is done,
  /// the module's event method is called for each of its events. A failure of the launch is that of every event.
  class BatchedModule : public internal::PublicInterface {
  public:
    /// Reads `batchSize` and `batchDeadlineMs`.
    explicit BatchedModule(edm::ParameterSet const& parameters);
    /// Adds those two, unless they are described already.
    static void describeBatchParameters(edm::ParameterSetDescription& description);

    /// Many threads call it at once.
    virtual void launchBatch(Batch& batch, edm::WaitingTaskHolder holder) const = 0;

    /// For the event method.
    internal::BatchPlace placeInBatch(edm::Event const& event) const {
      return static_cast<internal::BatchableStore const&>(storeOf(event)).batchPlaces[batchSettings.index];
    }

    // The planner asks these once, of a job whose inputs are resolved.

    /// False makes it an ordinary module.
    virtual bool wantsBatches() const { return true; }
    /// Whether it finds the input of this index through `Batch::parts`, so that nobody need put it into each event.
    virtual bool readsInBulk(unsigned /*input*/) const { return false; }
    /// False if the event method does nothing but put products.
    virtual bool needsEveryEvent() const { return true; }

    internal::BatchSettings batchSettings;

  protected:
    ~BatchedModule() = default;
  };

}  // namespace septum
