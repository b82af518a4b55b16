#include <cstdio>
#include <numeric>
#include <optional>

#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "HeterogeneousCore/AlpakaCore/interface/CopyToDeviceCache.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/ESProducer.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/MakerMacros.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/ModuleFactory.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/global/EDProducer.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/stream/EDProducer.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/stream/SynchronizingEDProducer.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/stream/SynchronizingFixedQueueEDProducer.h"
#include "HeterogeneousCore/AlpakaCore/test/Numbers.h"
#include "HeterogeneousCore/AlpakaInterface/interface/workdivision.h"

#ifdef __NVCC__
#pragma nv_diag_suppress 997  // The methods that take a queue hide those that do not, as they should.
#pragma nv_diag_suppress 174  // It does not see that announceType instantiates something.
#endif

namespace ALPAKA_ACCELERATOR_NAMESPACE {

  namespace at = cms::alpakatools;
  using portabletests::HostNumbers;
  using DeviceNumbers = portabletests::Numbers<Device>;

  namespace {
    HostNumbers counting(int size, int first) {
      HostNumbers numbers{at::make_host_buffer<int[]>(size)};
      std::iota(numbers.values.begin(), numbers.values.end(), first);
      return numbers;
    }

    void require(bool holds, char const* what) {
      if (!holds)
        throw cms::Exception("TestFailure") << what;
    }
  }  // namespace

  struct AddKernel {
    ALPAKA_FN_ACC void operator()(
        Acc1D const& acc, int const* a, int const* b, int constant, int* sum, int size) const {
      for (auto i : at::uniform_elements(acc, size))
        sum[i] = a[i] + b[i] + constant;
    }
  };

  struct KeepEvenKernel {
    ALPAKA_FN_ACC void operator()(Acc1D const& acc, int const* all, int size, int* kept, int* count) const {
      if (!at::once_per_grid(acc))
        return;
      *count = 0;
      for (int i = 0; i != size; ++i)
        if (all[i] % 2 == 0)
          kept[(*count)++] = all[i];
    }
  };

  inline DeviceNumbers added(Queue& queue, DeviceNumbers const& a, DeviceNumbers const& b, int constant = 0) {
    DeviceNumbers sum{at::make_device_buffer<int[]>(queue, std::min(a.size(), b.size()))};
    alpaka::exec<Acc1D>(queue, at::make_workdiv<Acc1D>(1, 32), AddKernel(), a.values.data(), b.values.data(), constant,
                        sum.values.data(), sum.size());
    return sum;
  }

  /// Host data counts from the interval's first run. "twice" is made from it on the device.
  class PortableTestConditions : public ESProducer {
  public:
    explicit PortableTestConditions(edm::ParameterSet const& parameters) : ESProducer(parameters) {
      setWhatProduced(this);
      setWhatProduced(this, &PortableTestConditions::makeNothing, "null");
      setWhatProduced(this, &PortableTestConditions::makeNothingOnDevice, edm::es::Label("nullOnDevice"));
      auto collector = setWhatProduced(this, &PortableTestConditions::makeTwice, "twice");
      own_ = collector.consumes(edm::ESInputTag("", parameters.getParameter<std::string>("appendToDataLabel")));
    }

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) { descriptions.addWithDefaultLabel({}); }

    std::optional<HostNumbers> produce(PortableTestRcd const& record) {
      int const run = static_cast<int>(record.validityInterval().first().eventID().run());
      std::printf("conditions %d\n", run);
      return counting(8, 1000 * run);
    }

  private:
    std::shared_ptr<HostNumbers> makeNothing(PortableTestRcd const&) const { return nullptr; }
    std::optional<DeviceNumbers> makeNothingOnDevice(device::Record<PortableTestRcd> const&) { return std::nullopt; }
    std::unique_ptr<DeviceNumbers> makeTwice(device::Record<PortableTestRcd> const& record) {
      return std::make_unique<DeviceNumbers>(added(record.queue(), record.get(own_), *record.getTransientHandle(own_)));
    }

    device::ESGetToken<DeviceNumbers, PortableTestRcd> own_;
  };

  /// Puts the event's number, plus 0 to 7, plus the conditions; or without conditions, plus 0 to 7 again.
  class PortableTestFill : public global::EDProducer<> {
  public:
    explicit PortableTestFill(edm::ParameterSet const& parameters)
        : EDProducer(parameters), numbers_{produces()}, cache_(counting(8, 0)) {
      if (parameters.exists("conditions"))
        conditions_ = esConsumes(parameters.getParameter<edm::ESInputTag>("conditions"));
    }

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      description.addOptional<edm::ESInputTag>("conditions");
      descriptions.addWithDefaultLabel(description);
      descriptions.add("namedFill", description);
    }

    void produce(edm::StreamID stream, device::Event& event, device::EventSetup const& setup) const override {
      auto const& devices = at::devices<Platform>();
      require(event.device() == devices[stream % devices.size()], "the stream chooses the device");
      DeviceNumbers const& base = cache_.get(event.queue());
      if (conditions_.isInitialized() && !setup.getHandle(conditions_))
        return;
      DeviceNumbers const& other = conditions_.isInitialized() ? setup.getData(conditions_) : base;
      event.emplace(numbers_, added(event.queue(), base, other, static_cast<int>(event.id().event())));
    }

  private:
    device::EDPutToken<DeviceNumbers> const numbers_;
    device::ESGetToken<DeviceNumbers, PortableTestRcd> conditions_;
    at::CopyToDeviceCache<Queue, HostNumbers> cache_;
  };

  /// In the older style, with a cache: puts the event's number plus 0 to 7, on the host.
  class PortableTestHostFill : public stream::EDProducer<edm::GlobalCache<int>> {
  public:
    PortableTestHostFill(edm::ParameterSet const&, int const*) : numbers_(produces()), plain_(produces()) {}

    static std::unique_ptr<int> initializeGlobalCache(edm::ParameterSet const&) { return std::make_unique<int>(8); }

    void produce(device::Event& event, device::EventSetup const&) override {
      event.emplace(numbers_, counting(*globalCache(), static_cast<int>(event.id().event())));
      require(*event.put(plain_, std::make_unique<int>(5)) == 5, "a host token gives a handle");
    }

  private:
    edm::EDPutTokenT<HostNumbers> numbers_;
    edm::EDPutTokenT<int> plain_;
  };

  /// Adds two inputs, through a buffer that is dropped while its work is queued. Puts nothing if one is missing.
  class PortableTestAdd : public stream::EDProducer<> {
  public:
    explicit PortableTestAdd(edm::ParameterSet const& parameters)
        : EDProducer<>(parameters),
          a_(consumes(parameters.getParameter<edm::InputTag>("a"))),
          failsAt_(parameters.getUntrackedParameter<unsigned>("failsAt", 0)) {
      b_ = consumesCollector().consumes(parameters.getParameter<edm::InputTag>("b"));
      sum_ = produces("sum");
    }

    void produce(device::Event& event, device::EventSetup const&) override {
      auto const a = event.getHandle(a_);
      if (!a)
        return;
      DeviceNumbers const& b = event.get(b_);
      DeviceNumbers zeros{at::make_device_buffer<int[]>(event.queue(), b.size())};
      alpaka::memset(event.queue(), zeros.values, 0);
      event.put(sum_, std::make_unique<DeviceNumbers>(added(event.queue(), added(event.queue(), *a, b), zeros)));
      require(event.id().event() != failsAt_, "it was told to fail");
    }

  private:
    device::EDGetToken<DeviceNumbers> a_, b_;
    device::EDPutToken<DeviceNumbers> sum_;
    unsigned failsAt_;
  };

  /// Keeps the even numbers, in a product of just that size.
  template <class Base>
  class KeepEven : public Base {
  public:
    explicit KeepEven(edm::ParameterSet const& parameters)
        : Base(parameters),
          all_(this->consumes(parameters.getParameter<edm::InputTag>("src"))),
          kept_(this->produces()) {}

    void acquire(device::Event const& event, device::EventSetup const&) override {
      DeviceNumbers const& all = event.get(all_);
      Queue& queue = queue_.emplace(event.queue());
      spare_ = at::make_device_buffer<int[]>(queue, all.size());
      auto count = at::make_device_buffer<int>(queue);
      alpaka::exec<Acc1D>(queue, at::make_workdiv<Acc1D>(1, 1), KeepEvenKernel(), all.values.data(), all.size(),
                          spare_->data(), count.data());
      *count_ = -1;
      alpaka::memcpy(queue, count_, count);
    }

    void produce(device::Event& event, device::EventSetup const&) override {
      require(event.queue() == *queue_, "produce has the queue of acquire");
      require(*count_ >= 0, "the work of acquire has ended");
      DeviceNumbers kept{at::make_device_buffer<int[]>(event.queue(), *count_)};
      alpaka::memcpy(event.queue(), kept.values, *spare_, *count_);
      spare_.reset();
      event.emplace(kept_, std::move(kept));
    }

  private:
    device::EDGetToken<DeviceNumbers> all_;
    device::EDPutToken<DeviceNumbers> kept_;
    std::optional<Queue> queue_;
    std::optional<at::device_buffer<Device, int[]>> spare_;
    at::host_buffer<int> count_ = at::make_host_buffer<int, Platform>();
  };

  using PortableTestKeepEven = KeepEven<stream::SynchronizingEDProducer<>>;

  class PortableTestFixedQueue : public KeepEven<stream::SynchronizingFixedQueueEDProducer<>> {
  public:
    using KeepEven::KeepEven;

    void beginStream(edm::StreamID, Queue queue) override { fixed_ = queue; }
    void produce(device::Event& event, device::EventSetup const& setup) override {
      require(event.queue() == fixed_, "every event has the fixed queue");
      KeepEven::produce(event, setup);
    }
    void endStream(Queue queue) override { require(queue == fixed_, "the stream ends with the fixed queue"); }

  private:
    std::optional<Queue> fixed_;
  };

  /// An ordinary module. Prints its label, the event, the producer's back end and the numbers.
  class PortableTestPrint : public edm::global::EDAnalyzer<> {
  public:
    explicit PortableTestPrint(edm::ParameterSet const& parameters)
        : numbers_(consumes(parameters.getParameter<edm::InputTag>("src"))),
          backend_(consumes(edm::InputTag(parameters.getParameter<edm::InputTag>("src").label(), "backend"))) {}

    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      std::string line = moduleDescription().moduleLabel() + ' ' + std::to_string(event.id().event()) + ' ';
      line += at::toString(at::Backend{event.get(backend_)});
      if (auto const numbers = event.getHandle(numbers_)) {
        for (int const value : numbers->values)
          line += ' ' + std::to_string(value);
        if (numbers->sumOnArrival >= 0)
          line += " = " + std::to_string(numbers->sumOnArrival);
      }
      std::printf("%s\n", line.c_str());
    }

  private:
    edm::EDGetTokenT<HostNumbers> numbers_;
    edm::EDGetTokenT<unsigned short> backend_;
  };

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE

DEFINE_FWK_EVENTSETUP_ALPAKA_MODULE(PortableTestConditions);
DEFINE_FWK_ALPAKA_MODULE(PortableTestFill);
DEFINE_FWK_ALPAKA_MODULE(PortableTestHostFill);
DEFINE_FWK_ALPAKA_MODULE(PortableTestAdd);
DEFINE_FWK_ALPAKA_MODULE(PortableTestKeepEven);
DEFINE_FWK_ALPAKA_MODULE(PortableTestFixedQueue);
DEFINE_FWK_ALPAKA_MODULE(PortableTestPrint);
