#include <oneapi/tbb/task_arena.h>
#include <unistd.h>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"

namespace hiptest {
  struct Census {
    int threads, outsidePool;
  };

  /// Counts the threads that run its blocks. Each waits for the awaited number, so that none can do all the work.
  __global__ void countThreads(Census* census, unsigned long long launch, int awaited) {
    thread_local unsigned long long countedFor = 0;
    if (std::exchange(countedFor, launch) != launch) {
      atomicAdd(&census->outsidePool, tbb::this_task_arena::current_thread_index() < 0 ? 1 : 0);
      atomicAdd(&census->threads, 1);
      for (int patience = 20'000; atomicAdd(&census->threads, 0) < awaited && patience > 0; --patience) {
        usleep(1000);
      }
    }
    usleep(100);  // gives any further thread its chance
  }

  class GridThreads : public edm::global::EDAnalyzer<> {
  public:
    explicit GridThreads(edm::ParameterSet const& parameters) : awaited_(parameters.getParameter<int>("awaited")) {}

  private:
    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      Census census{};
      countThreads<<<256, 1>>>(&census, event.id().event(), awaited_);
      hipDeviceSynchronize();
      printf("%d threads, %d outside the pool\n", census.threads, census.outsidePool);
    }

    int awaited_;
  };
}  // namespace hiptest

DEFINE_FWK_MODULE(hiptest::GridThreads);
