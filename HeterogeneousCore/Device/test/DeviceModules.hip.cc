#include <atomic>
#include <chrono>
#include <cstdio>
#include <thread>

#include "HeterogeneousCore/Device/interface/Modules.h"
#include "HeterogeneousCore/Device/interface/detail/UntypedQueue.h"
#include "HeterogeneousCore/Device/test/Items.h"
#include "HeterogeneousCore/HIPRuntime/interface/detail/Checking.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace devtest {

  using septum::elements;
  using In = septum::device::View<Item const>;
  using Out = septum::device::View<Item>;

  __global__ void mapItems(In in, Value const* numbers, Out out) {
    for (auto row : elements(in.size())) {
      unsigned const event = in.eventOf(row);
      out[row] = itemOf(in[row].value * 3 + (row - in.offset(event)) + numbers[event]);
    }
  }

  __global__ void flagItems(In in, bool* keep) {
    for (auto row : elements(in.size()))
      keep[row] = in[row].value % 3 != 0;
  }

  __global__ void countHeads(In in, unsigned* counts) {
    if (threadIdx.x == 0)
      counts[blockIdx.x] += static_cast<unsigned>(hashOf(in.event(blockIdx.x)) % (in.size(blockIdx.x) + 3));
  }

  __global__ void mergeItems(In first, In second, Out out) {
    for (auto event : elements(out.events()))
      for (unsigned row = 0; row < out.size(event); ++row)
        out.event(event)[row] = itemOf(hashOf(first.event(event)) * 7 + hashOf(second.event(event)) + row);
  }

  /// The pairs of an event's first few items.
  __device__ unsigned pairedItems(In in, unsigned event) { return in.size(event) < 6 ? in.size(event) : 6; }

  __global__ void countPairs(In in, unsigned* counts) {
    for (auto event : elements(in.events()))
      counts[event] = pairedItems(in, event) * (pairedItems(in, event) - 1) / 2;
  }

  __global__ void fillPairs(Out pairs, In in, Value const* numbers) {
    for (auto event : elements(in.events())) {
      auto const items = in.event(event);
      for (unsigned second = 0, next = 0; second < pairedItems(in, event); ++second)
        for (unsigned first = 0; first < second; ++first)
          pairs.event(event)[next++] = itemOf(items[first].value * 5 + items[second].value + numbers[event]);
    }
  }

  __global__ void setCounts(unsigned* counts, unsigned events, unsigned value) {
    for (auto event : elements(events))
      counts[event] = value;
  }

  __global__ void fillNothing(Out) {}

  __global__ void fillOneMore(Out out) { out.event(0)[out.size(0)] = itemOf(0); }

  enum class Overstep { event, table, events, rows, slice, end };

  __global__ void overstep(In in, Overstep how, Value* found) {
    // So that the mistake is made on a fiber.
    __syncthreads();
    if (how == Overstep::event)
      *found = in.event(0)[in.size(0)].value;
    else if (how == Overstep::table)
      *found = in[in.size()].value;
    else if (how == Overstep::events)
      *found = in.event(in.events()).size();
    else if (how == Overstep::rows)
      *found = in.eventOf(in.size());
    else if (how == Overstep::slice)
      *found = in.event(0).slice(1, in.size(0)).size();
    else
      *found = in.event(0).end()->value;
  }

  __global__ void calibrate(In in, septum::TableView<Gain const> gains, Pedestal const* pedestal, Out out) {
    for (auto row : elements(in.size()))
      out[row] = itemOf(in[row].value % 1000 * gains[in[row].value % gains.size()].factor + pedestal->value);
  }

  __global__ void judge(In in, bool* accepted) {
    for (auto event : elements(in.events()))
      accepted[event] = hashOf(in.event(event)) % 4 != 1;
  }

  __global__ void dawdle() {
    for (int volatile step = 0; step < 1000000;)
      step = step + 1;
  }

  __device__ unsigned auditedEvents = 0;

  __global__ void audit(In in, In copy) {
    for (auto event : elements(in.events())) {
      bool isRight = hashOf(in.event(event)) == hashOf(copy.event(event));
      for (Item const item : copy.event(event))
        isRight = isRight && isIntact(item);
      atomicAdd(&auditedEvents, isRight ? 1U : 0U);
    }
  }

  __global__ void auditFill(Out) { atomicAdd(&auditedEvents, 1U); }

  unsigned auditedSoFar() {
    unsigned events = 0;
    hipCheck(hipMemcpyFromSymbol(&events, HIP_SYMBOL(auditedEvents), sizeof(events)));
    return events;
  }

  __global__ void copyItems(In in, Out out) {
    for (auto row : elements(in.size()))
      out[row] = in[row];
  }

  __global__ void fault([[maybe_unused]] int* nowhere) {
#ifdef SEPTUM_BACKEND_CPU
    septum::internal::faultDevice();
#else
    *nowhere = 1;
#endif
  }

  /// Does what its parameter `action` says.
  template <class Base>
  class Step : public Base {
    using Queue = septum::device::Queue;
    using Grid = septum::device::Grid;

  public:
    explicit Step(edm::ParameterSet const& parameters)
        : action_(parameters.getParameter<std::string>("action")),
          bytes_(parameters.getParameter<std::vector<unsigned long long>>("bytes")) {
      if (action_ == "merge")
        second_ = std::make_unique<septum::device::Input<Item>>(this, "second");
      if (parameters.getParameter<bool>("keepsToOneStream"))
        septum::internal::offload::keepToOneStream(*this);
    }

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      description.add<std::string>("action");
      description.add<edm::InputTag>("src");
      description.add<edm::InputTag>("second", edm::InputTag());
      description.add<std::vector<unsigned long long>>("bytes", {});
      description.add<bool>("keepsToOneStream", false);
      descriptions.addDefault(description);
    }

  private:
    void produce(Queue& queue) const override {
      In const in = queue.read(in_);
      if (action_ == "map") {
        auto const* const numbers = queue.perEvent([](edm::Event const& event) -> Value { return event.id().event(); });
        queue.launch(mapItems, Grid::over(in), in, numbers, queue.put(out_, in));
      } else if (action_ == "copy") {
        copyItems<<<2, 8, 0, queue>>>(in, queue.put(out_, in));
      } else if (action_ == "select") {
        auto* const keep = queue.scratch<bool>(in.capacity());
        queue.launch(flagItems, Grid::over(in), in, keep);
        queue.putSelected(out_, in, keep);
      } else if (action_ == "heads") {
        auto* const counts = queue.zeros<unsigned>(queue.events());
        queue.launch(countHeads, {.blocks = queue.events(), .threads = 2}, in, counts);
        queue.putFirst(out_, in, counts);
      } else if (action_ == "merge") {
        auto const rows = queue.rowsPerEvent([](edm::Event const& event) { return event.id().event() % 5; });
        queue.launch(mergeItems, Grid::over(in), in, queue.read(*second_), queue.put(out_, rows));
      } else if (action_ == "pairs") {
        putPairs(queue, in);
      } else if (action_ == "countedAfterNap") {
        napAndCount(queue);
      } else if (action_.starts_with("counted")) {
        miscount(queue);
      } else if (action_ == "audit") {
        auditLate(queue, in);
      } else if (action_ == "count") {
        eventsInRun_ += queue.events();
      } else {
        misbehave(queue, in);
      }
    }

    void putPairs(Queue& queue, In const& in) const {
      // Off the alignment of a block, and spoilt as soon as they have been used.
      auto* const counts = queue.scratch<unsigned>(queue.events() + 1) + 1;
      auto const* const numbers = queue.perEvent([](edm::Event const& event) -> Value { return event.id().event(); });
      Grid const grid = Grid::over(queue.events());
      queue.launch(countPairs, grid, in, counts);
      queue.putCounted(out_, counts, fillPairs, grid, in, numbers);
      queue.launch(setCounts, grid, counts, queue.events(), 77);
    }

    /// In a job of one thread, no earlier event's filling kernel can be launched during the nap.
    void napAndCount(Queue& queue) const {
      hipCheck(hipDeviceSynchronize());
      unsigned const before = auditedSoFar();
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      hipCheck(hipDeviceSynchronize());
      std::printf("filled meanwhile %u\n", auditedSoFar() - before);
      queue.putCounted(out_, queue.zeros<unsigned>(queue.events()), auditFill, {});
    }

    /// The first of `bytes` is each event's count. A second is that of the call's first event.
    void miscount(Queue& queue) const {
      auto* const counts = queue.scratch<unsigned>(queue.events());
      queue.launch(setCounts, {}, counts, queue.events(), bytes_.empty() ? 1 : static_cast<unsigned>(bytes_[0]));
      if (bytes_.size() > 1)
        queue.launch(setCounts, {}, counts, 1, static_cast<unsigned>(bytes_[1]));
      if (action_ == "countedAfterFault")
        queue.launch(fault, {}, nullptr);
      queue.putCounted(out_, counts, action_ == "countedTooFew" ? fillOneMore : fillNothing,
                       {.threads = action_ == "countedHugeBlock" ? 5000U : 1U});
      if (action_ == "countedTwice")
        queue.put(out_, queue.rowsPerEvent(1));
    }

    void auditLate(Queue& queue, In const& in) const {
      Out const scratch = queue.scratch<Item>(in), out = queue.put(out_, in);
      queue.launch(copyItems, Grid::over(in), in, scratch);
      queue.launch(dawdle, {});
      queue.launch(copyItems, Grid::over(in), scratch, out);
      queue.launch(audit, Grid::over(queue.events()), in, out);
    }

    void misbehave(Queue& queue, In const& in) const {
      queue.launch(copyItems, Grid::over(in), in, queue.put(out_, in));
      Value const number = queue.event(0).id().event();
      if (action_ == "allocate")
        queue.scratch<char>(bytes_[number % bytes_.size()]);
      else if (action_ == "fault")
        queue.launch(fault, {}, nullptr);
      else if (action_ == "throw" && number % 2 == 0)
        throw cms::Exception("Deliberate");
      else if (action_ == "overstep")
        queue.launch(overstep, {.threads = 2}, in, static_cast<Overstep>(bytes_[0]), queue.scratch<Value>(1));
      else if (action_ == "putTwice")
        queue.put(out_, in);
      else if (action_ == "hugeBlock")
        queue.launch(dawdle, {.threads = 5000});
      else if (action_ == "hugeChevrons")
        dawdle<<<1, 5000, 0, queue>>>();
      else if (action_ == "hugeTable")
        queue.rowsPerEvent(std::size_t{1} << 31);
      else if (action_ == "wrongEvent")
        queue.event(queue.events());
    }

    void beginRun(edm::Run const& run, edm::EventSetup const&) override {
      eventsInRun_ = 0;
      if (action_ == "count")
        std::printf("run %u begins\n", run.run());
    }
    void endRun(edm::Run const& run, edm::EventSetup const&) override {
      if (action_ == "count")
        std::printf("run %u had %u events\n", run.run(), eventsInRun_.load());
    }

    // The copy does not wait for the modules' streams, so it counts only work that ended with its event.
    void endJob() override {
      if (action_ == "audit")
        std::printf("audited %u\n", auditedSoFar());
    }

    mutable std::atomic<unsigned> eventsInRun_ = 0;
    std::string action_;
    std::vector<unsigned long long> bytes_;
    septum::device::Input<Item> in_{this, "src"};
    std::unique_ptr<septum::device::Input<Item>> second_;
    septum::device::Output<Item> out_{this};
  };

  using BatchedStep = Step<septum::device::BatchedProducer>;
  using SingleStep = Step<septum::device::Producer>;

  class Calibrate : public septum::device::BatchedProducer {
    void produce(Queue& queue) const override {
      // This holds up the first upload of the constants, while other calls want them.
      if (isFirst_.exchange(false))
        queue.launch(dawdle, {});
      In const in = queue.read(in_);
      queue.launch(calibrate, Grid::over(in), in, queue.read(gains_), queue.read(pedestal_), queue.put(out_, in));
    }

    mutable std::atomic<bool> isFirst_ = true;
    Input<Item> in_{this, "src"};
    Constants<septum::Table<Gain>, GainRecord> gains_{this};
    Constants<Pedestal, GainRecord> pedestal_{this};
    Output<Item> out_{this};
  };

  class Judge : public septum::device::BatchedFilter {
    void filter(Queue& queue, bool* accepted) const override {
      In const in = queue.read(in_);
      queue.launch(judge, Grid::over(in), in, accepted);
    }

    Input<Item> in_{this, "src"};
  };

  class Audit : public septum::device::BatchedAnalyzer {
    void analyze(Queue& queue) const override {
      queue.launch(audit, Grid::over(queue.events()), queue.read(in_), queue.read(in_));
    }

    Input<Item> in_{this, "src"};
  };

}  // namespace devtest

DEFINE_FWK_MODULE(devtest::BatchedStep);
DEFINE_FWK_MODULE(devtest::SingleStep);
DEFINE_FWK_MODULE(devtest::Calibrate);
DEFINE_FWK_MODULE(devtest::Judge);
DEFINE_FWK_MODULE(devtest::Audit);
