// The modules before and after those in Python.

#include <cstdio>
#include <string>

#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "HeterogeneousCore/Device/interface/Modules.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace arraytest {

  using septum::elements;
  using septum::device::View;
  using Count = unsigned long long;

  SEPTUM_TABLE(Hit, (int, channel), (float, energy), (short[2], cell));
  /// Of other types, in another order, and with a column that no module puts.
  SEPTUM_TABLE(Wide, (double, energy), (long long, channel), (float, weight, 3));

  __global__ void dawdle(unsigned steps) {
    for (unsigned volatile step = 0; step < steps;)
      step = step + 1;
  }

  __global__ void generate(View<Hit> hits, int const* numbers, bool* isOdd) {
    for (auto row : elements(hits.size())) {
      int const number = numbers[hits.eventOf(row)], place = int(row - hits.offset(hits.eventOf(row)));
      hits[row] = Hit{10 * number + place, float(number) + float(place) / 2, {short(place), short(-number)}};
      isOdd[row] = (number + place) % 2 == 1;
    }
  }

  __device__ Count total = 0;

  __global__ void addUp(View<Wide const> hits, int const* numbers) {
    for (auto event : elements(hits.events()))
      for (unsigned row = 0; row < hits.size(event); ++row) {
        Wide const hit = hits.event(event)[row];
        atomicAdd(&total, Count(numbers[event]) * (row + 1) * Count(double(hit.channel) + 2 * hit.energy + hit.weight));
      }
  }

  int const* numbersOf(septum::device::Queue& queue) {
    return queue.perEvent([](edm::Event const& event) { return static_cast<int>(event.id().event()); });
  }

  /// Its hits are written only after a slow kernel. Only the device knows how many of them are odd.
  class Generate : public septum::device::BatchedProducer {
  public:
    explicit Generate(edm::ParameterSet const& parameters) : delay_(parameters.getParameter<unsigned>("delay")) {}

  private:
    void produce(Queue& queue) const override {
      auto const hits =
          queue.put(hits_, queue.rowsPerEvent([](edm::Event const& event) { return event.id().event() % 4; }));
      auto* const isOdd = queue.scratch<bool>(hits.capacity());
      queue.launch(dawdle, {}, delay_);
      queue.launch(generate, Grid::over(hits), hits, numbersOf(queue), isOdd);
      queue.putSelected(odd_, hits, isOdd);
    }

    unsigned delay_;
    Output<Hit> hits_{this};
    Output<Hit> odd_{this, "odd"};
  };

  /// A job may have one.
  class Total : public septum::device::BatchedAnalyzer {
    void analyze(Queue& queue) const override {
      queue.launch(addUp, Grid::over(queue.events()), queue.read(hits_), numbersOf(queue));
    }

    void endJob() override {
      Count sum = 0;
      hipCheck(hipMemcpyFromSymbol(&sum, HIP_SYMBOL(total), sizeof(sum)));
      std::printf("total %llu\n", sum);
    }

    Input<Wide> hits_{this, "src"};
  };

  class Print : public edm::global::EDAnalyzer<> {
  public:
    explicit Print(edm::ParameterSet const& parameters)
        : hits_(consumes(parameters.getParameter<edm::InputTag>("src"))) {}

  private:
    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      std::string text;
      for (Wide const hit : event.get(hits_))
        text += ' ' + std::to_string(hit.channel) + ':' + std::to_string(int(2 * hit.energy + hit.weight));
      std::printf("%s %llu%s\n", moduleDescription().moduleLabel().c_str(), event.id().event(), text.c_str());
    }

    edm::EDGetTokenT<septum::Table<Wide>> hits_;
  };

}  // namespace arraytest

DEFINE_FWK_MODULE(arraytest::Generate);
DEFINE_FWK_MODULE(arraytest::Total);
DEFINE_FWK_MODULE(arraytest::Print);
