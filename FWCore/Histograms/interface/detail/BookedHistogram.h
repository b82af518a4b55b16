#pragma once

#include <atomic>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "FWCore/Engine/interface/BatchAttempt.h"
#include "FWCore/Histograms/interface/Axis.h"
#include "FWCore/Histograms/interface/detail/CellLayout.h"
#include "FWCore/Histograms/interface/detail/ThreadCopies.h"
#include "FWCore/Utilities/interface/CallContext.h"

namespace septum::internal {

  struct HistogramDefinition {
    bool operator==(HistogramDefinition const&) const = default;
    /// "The histogram 'x' of module 'y'".
    std::string subject() const;

    /// The label; empty outside any module.
    std::string module;
    std::string name, title;
    std::vector<Axis> axes;
    std::vector<std::string> variations;
  };

  /// What has been filled into a histogram, by all copies of its module, since the book last took it.
  class BookedHistogram {
  public:
    /// Copies that lie elsewhere than in the host's memory.
    class RemoteCopies {
    public:
      virtual ~RemoteCopies() = default;
      /// Adds them to `total`, and clears them.
      virtual void moveTo(double* total) = 0;
    };

    explicit BookedHistogram(HistogramDefinition definition);

    HistogramDefinition const& definition() const { return definition_; }
    CellLayout const& layout() const { return layout_; }
    /// What the axes of the layout point into.
    std::vector<double> const& lowerEdges() const { return lowerEdges_; }

    /// The one that a fill by this thread goes to.
    double* copyToFill() {
      if (currentBatchAttempt || !currentCall) [[unlikely]]
        return copiesOfCall().mine();
      return copies_.mine();
    }
    /// Those that the fills of this thread's call go to, whichever threads make them.
    ThreadCopies& copiesOfCall();
    /// The first call makes them.
    RemoteCopies& remoteCopies(std::unique_ptr<RemoteCopies> (*make)(BookedHistogram const&));

    // For the book, while nobody fills.
    /// The sum of all copies, which are cleared.
    std::vector<double> take();
    void dropRemoteCopies();
    /// By a thread that a module has handed work to. No batch's attempt can hold such a fill back.
    bool wasFilledOutsideCalls() const { return wasFilledOutsideCalls_; }

  private:
    ThreadCopies& holdBackFor(BatchAttempt& attempt);

    HistogramDefinition const definition_;
    std::vector<double> lowerEdges_;
    CellLayout const layout_;
    ThreadCopies copies_;
    std::atomic<bool> wasFilledOutsideCalls_ = false;
    std::atomic<RemoteCopies*> remote_ = nullptr;

    std::mutex mutex_;
    std::unique_ptr<RemoteCopies> ownedRemote_;
    std::vector<std::shared_ptr<ThreadCopies>> spareForAttempts_;
  };

}  // namespace septum::internal
