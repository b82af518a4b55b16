#include "FWCore/Histograms/interface/detail/BookedHistogram.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal {

  namespace {
    BinFinder finderOf(Axis const& axis, std::vector<double>& lowerEdges) {
      constexpr double inBin = BinFinder::stepsInBin;
      double const low = axis.edges().front(), high = axis.edges().back(), perUnit = inBin * axis.bins() / (high - low);
      // Beyond this, rounding could come to a step.
      bool const canCompute = axis.isRegular() && std::max(std::abs(low), std::abs(high)) * perUnit < 1e14;
      BinFinder const finder{.lowerEdges = lowerEdges.data() + lowerEdges.size(),
                             .stepsPerUnit = canCompute ? perUnit : 0,
                             .stepsAtZero = inBin - low * perUnit,
                             .fewestSteps = 0.5 * inBin,
                             .mostSteps = (axis.bins() + 1.5) * inBin,
                             .bins = axis.bins()};
      lowerEdges.push_back(-std::numeric_limits<double>::infinity());
      lowerEdges.insert(lowerEdges.end(), axis.edges().begin(), axis.edges().end());
      lowerEdges.push_back(std::numeric_limits<double>::quiet_NaN());
      return finder;
    }

    CellLayout layoutOf(HistogramDefinition const& definition, std::vector<double>& lowerEdges) {
      auto const& axes = definition.axes;
      if (axes.empty() || axes.size() > CellLayout::mostAxes)
        throw edm::Exception(edm::errors::Configuration)
            << definition.subject() << " has " << axes.size() << " axes, but must have one to three.";
      double cells = 1;
      std::size_t edges = 0;
      for (Axis const& axis : axes) {
        cells *= axis.bins() + 2.;
        edges += axis.bins() + 3;
      }
      if (cells * (3 + 2. * static_cast<double>(definition.variations.size())) > CellLayout::mostNumbers)
        throw edm::Exception(edm::errors::Configuration)
            << definition.subject() << " has too many bins: it would take over 2 GiB for each thread.";
      CellLayout layout;
      layout.cells = static_cast<unsigned>(cells);
      layout.variations = static_cast<unsigned>(definition.variations.size());
      lowerEdges.reserve(edges);
      for (std::size_t axis = 0; axis < axes.size(); ++axis)
        layout.axes[axis] = finderOf(axes[axis], lowerEdges);
      return layout;
    }
  }  // namespace

  std::string HistogramDefinition::subject() const {
    return "The histogram '" + name + (module.empty() ? "'" : "' of module '" + module + "'");
  }

  BookedHistogram::BookedHistogram(HistogramDefinition definition)
      : definition_(std::move(definition)), layout_(layoutOf(definition_, lowerEdges_)), copies_(layout_.numbers()) {}

  ThreadCopies& BookedHistogram::copiesOfCall() {
    if (BatchAttempt* const attempt = currentBatchAttempt) {
      auto* const held = static_cast<ThreadCopies*>(attempt->find(this));
      return held ? *held : holdBackFor(*attempt);
    }
    if (!currentCall && !wasFilledOutsideCalls_.load(std::memory_order_relaxed))
      wasFilledOutsideCalls_ = true;
    return copies_;
  }

  ThreadCopies& BookedHistogram::holdBackFor(BatchAttempt& attempt) {
    std::scoped_lock const lock(mutex_);
    if (spareForAttempts_.empty())
      spareForAttempts_.push_back(std::make_shared<ThreadCopies>(layout_.numbers()));
    auto const held = std::move(spareForAttempts_.back());
    spareForAttempts_.pop_back();
    attempt.holdBack(this, held.get(), [this, held](bool counts) {
      held->moveTo(counts ? copies_.mine() : nullptr);
      std::scoped_lock const again(mutex_);
      spareForAttempts_.push_back(held);
    });
    return *held;
  }

  BookedHistogram::RemoteCopies& BookedHistogram::remoteCopies(
      std::unique_ptr<RemoteCopies> (*make)(BookedHistogram const&)) {
    if (RemoteCopies* const made = remote_.load(std::memory_order_acquire))
      return *made;
    std::scoped_lock const lock(mutex_);
    if (!ownedRemote_)
      ownedRemote_ = make(*this);
    remote_.store(ownedRemote_.get(), std::memory_order_release);
    return *ownedRemote_;
  }

  std::vector<double> BookedHistogram::take() {
    std::vector<double> total(layout_.numbers());
    copies_.moveTo(total.data());
    if (ownedRemote_)
      ownedRemote_->moveTo(total.data());
    return total;
  }

  void BookedHistogram::dropRemoteCopies() {
    remote_ = nullptr;
    ownedRemote_.reset();
  }

}  // namespace septum::internal
