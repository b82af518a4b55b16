#include "FWCore/Histograms/test/Samples.h"
#include "HeterogeneousCore/Device/interface/Modules.h"
#include "HeterogeneousCore/Histograms/interface/HistogramView.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Stream.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace histtest {

  using septum::device::HistogramView;
  using septum::device::View;

  __global__ void fillAll(View<Sample const> samples,
                          HistogramView<1> plain,
                          HistogramView<1> uneven,
                          HistogramView<2> flat,
                          HistogramView<3> cube,
                          HistogramView<1> varied,
                          bool lacksWeight) {
    for (auto const row : septum::elements(samples.size())) {
      Sample const sample = samples[row];
      float const weight = sample.weight, others[] = {2 * weight, weight / 2};
      plain.fill(sample.x);
      uneven.fill(sample.x, weight);
      flat.fill(sample.x, sample.y);
      cube.fill(sample.x, sample.y, sample.z, weight);
      if (lacksWeight)
        varied.fill(sample.x, weight, {weight});
      else if (weight > 1)
        varied.fill(sample.x);
      else if (weight < 0)
        varied.fill(sample.x, weight);
      else if (sample.y > 1)
        varied.fill(sample.x, weight, {2 * weight, weight / 2});
      else
        varied.fill(sample.x, weight, others);
    }
  }

  template <class Base>
  class KernelFiller : public Base {
  public:
    explicit KernelFiller(edm::ParameterSet const& parameters)
        : guilt_(parameters), lacksWeight_(parameters.getUntrackedParameter<bool>("lacksWeight", false)) {}

  private:
    void analyze(septum::device::Queue& queue) const override {
      auto const samples = queue.read(samples_);
      HistogramView const plain{queue, all_.plain};
      queue.launch(fillAll, septum::device::Grid::over(samples), samples, plain, {queue, all_.uneven},
                   {queue, all_.flat}, {queue, all_.cube}, {queue, all_.varied}, lacksWeight_);
      for (unsigned event = 0; guilt_.isPossible() && event < queue.events(); ++event)
        guilt_.check(queue.event(event));
    }

    septum::device::Input<Sample> samples_{this, edm::InputTag("samples")};
    Guilt guilt_;
    bool lacksWeight_;
    Histograms all_;
  };

  __global__ void fillWhenCounted(View<Sample>, View<Sample const> samples, HistogramView<1> histogram) {
    for (auto const row : septum::elements(samples.size()))
      histogram.fill(samples[row].x);
  }

  /// On a GPU its kernel is launched only after the call has returned.
  class CountedFiller : public septum::device::BatchedProducer {
    void produce(Queue& queue) const override {
      auto const samples = queue.read(samples_);
      queue.putCounted(none_, queue.zeros<unsigned>(queue.events()), fillWhenCounted, Grid::over(samples), samples,
                       {queue, histogram_});
    }

    Input<Sample> samples_{this, edm::InputTag("samples")};
    Output<Sample> none_{this};
    septum::Histogram<1> histogram_{"late", {4, 0, 4}};
  };

  __global__ void fillOnce(HistogramView<1> histogram, double value) { histogram.fill(value); }

  /// Fills on a stream that is not one of Septum's, and may throw afterwards.
  class OwnStreamFiller : public septum::device::BatchedAnalyzer {
  public:
    explicit OwnStreamFiller(edm::ParameterSet const& parameters) : guilt_(parameters) {}

  private:
    void analyze(Queue& queue) const override {
      fillOnce<<<1, queue.events(), 0, stream_>>>({stream_, histogram_}, 1.5);
      for (unsigned event = 0; event < queue.events(); ++event)
        guilt_.check(queue.event(event));
    }
    void endRun(edm::Run const&, edm::EventSetup const&) override { hipCheck(hipStreamSynchronize(stream_)); }

    Guilt guilt_;
    septum::Stream stream_;
    septum::Histogram<1> histogram_{"own", {4, 0, 4}};
  };

}  // namespace histtest

using HistTestOwnStream = histtest::OwnStreamFiller;
using HistTestKernel = histtest::KernelFiller<septum::device::Analyzer>;
using HistTestBatchedKernel = histtest::KernelFiller<septum::device::BatchedAnalyzer>;

DEFINE_FWK_MODULE(histtest::CountedFiller);
DEFINE_FWK_MODULE(HistTestOwnStream);
DEFINE_FWK_MODULE(HistTestKernel);
DEFINE_FWK_MODULE(HistTestBatchedKernel);
