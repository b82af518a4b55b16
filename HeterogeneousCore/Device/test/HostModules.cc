#include <cstdio>

#include "FWCore/Framework/interface/ESProducer.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/Modules.h"
#include "FWCore/ServiceRegistry/interface/ActivityRegistry.h"
#include "FWCore/ServiceRegistry/interface/ServiceMaker.h"
#include "HeterogeneousCore/Device/interface/detail/Devices.h"
#include "HeterogeneousCore/Device/test/Items.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Buffers.h"

namespace devtest {

  using Items = septum::Table<Item>;

  Items itemsOf(Value number, std::vector<unsigned> const& sizes) {
    Items items(sizes[number % sizes.size()]);
    for (std::size_t row = 0; row < items.size(); ++row)
      items[row] = itemOf(number * 1009 + row * row);
    return items;
  }

  /// With `pinned`, two of the items' columns lie in pinned memory.
  class Make : public edm::global::EDProducer<> {
  public:
    explicit Make(edm::ParameterSet const& parameters)
        : sizes_(parameters.getParameter<std::vector<unsigned>>("sizes")),
          isPinned_(parameters.getUntrackedParameter<bool>("pinned", false)) {}

  private:
    void produce(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
      Items items = itemsOf(event.id().event(), sizes_);
      if (!isPinned_)
        return static_cast<void>(event.emplace(items_, std::move(items)));

      // One after the other, in the order of the table.
      auto columns = items.columns();
      std::size_t const size = items.size();
      septum::PinnedBuffer<char> pinned(size * (sizeof(Value) + sizeof(std::int16_t)));
      auto* const values = reinterpret_cast<Value*>(pinned.data());
      auto* const lows = reinterpret_cast<std::int16_t*>(values + size);
      std::copy_n(std::exchange(columns.value, values), size, values);
      std::copy_n(std::exchange(columns.low, lows), size, lows);
      event.emplace(items_, Items::borrow({columns, items.size()}));
      event.emplace(owners_, std::move(items), std::move(pinned));
    }

    std::vector<unsigned> sizes_;
    bool isPinned_;
    edm::EDPutTokenT<Items> items_ = produces();
    edm::EDPutTokenT<std::pair<Items, septum::PinnedBuffer<char>>> owners_ = produces();
  };

  /// The same items as Make's, as slices of one table. Event numbers must be below 100.
  class Borrow : public edm::global::EDProducer<> {
  public:
    explicit Borrow(edm::ParameterSet const& parameters) {
      auto const sizes = parameters.getParameter<std::vector<unsigned>>("sizes");
      for (Value number = 0; number < 100; ++number) {
        for (Item const item : itemsOf(number, sizes))
          all_.push_back(item);
        offsets_.push_back(all_.size());
      }
    }

  private:
    void produce(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
      std::size_t const first = offsets_.at(event.id().event()), end = offsets_.at(event.id().event() + 1);
      event.emplace(items_, first == end ? Items() : Items::borrow(all_.view().slice(first, end - first)));
    }

    mutable Items all_;
    std::vector<std::size_t> offsets_ = {0};
    edm::EDPutTokenT<Items> items_ = produces();
  };

  class Reverse : public edm::global::EDProducer<> {
  public:
    explicit Reverse(edm::ParameterSet const& parameters)
        : in_(consumes(parameters.getParameter<edm::InputTag>("src"))) {}

  private:
    void produce(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
      Items const& items = event.get(in_);
      Items reversed;
      for (std::size_t row = items.size(); row-- > 0;)
        reversed.push_back(items[row]);
      event.emplace(out_, std::move(reversed));
    }

    edm::EDGetTokenT<Items> in_;
    edm::EDPutTokenT<Items> out_ = produces();
  };

  class ReadRow : public edm::global::EDAnalyzer<> {
  public:
    explicit ReadRow(edm::ParameterSet const& parameters)
        : in_(consumes(parameters.getParameter<edm::InputTag>("src"))), row_(parameters.getParameter<int>("row")) {}

  private:
    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      std::printf("%llu\n", static_cast<unsigned long long>(event.get(in_)[row_].value));
    }

    edm::EDGetTokenT<Items> in_;
    int row_;
  };

  class Print : public edm::global::EDAnalyzer<> {
  public:
    explicit Print(edm::ParameterSet const& parameters)
        : in_(consumes(parameters.getParameter<edm::InputTag>("src"))) {}

  private:
    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      Items const& items = event.get(in_);
      for (Item const item : items)
        if (!isIntact(item))
          throw cms::Exception("BrokenItem") << "The columns of " << item.value << " do not belong together.";
      std::printf("%s %llu %zu %llu\n", moduleDescription().moduleLabel().c_str(), event.id().event(), items.size(),
                  static_cast<unsigned long long>(hashOf(items)));
    }

    edm::EDGetTokenT<Items> in_;
  };

  /// Both depend on the run in which the interval begins.
  class Gains : public edm::ESProducer {
  public:
    explicit Gains(edm::ParameterSet const&) {
      setWhatProduced(this, &Gains::gains);
      setWhatProduced(this, &Gains::pedestal);
    }

  private:
    static unsigned runOf(GainRecord const& record) { return record.validityInterval().first().eventID().run(); }

    std::unique_ptr<septum::Table<Gain>> gains(GainRecord const& record) const {
      auto table = std::make_unique<septum::Table<Gain>>();
      for (unsigned channel = 0; channel < 100; ++channel)
        table->push_back({runOf(record) + channel});
      return table;
    }
    std::unique_ptr<Pedestal> pedestal(GainRecord const& record) const {
      return std::make_unique<Pedestal>(Pedestal{Value{1000} * runOf(record)});
    }
  };

  class PrintDeviceWork {
  public:
    PrintDeviceWork(edm::ParameterSet const&, edm::ActivityRegistry& registry) {
      registry.watchDeviceWork([](septum::DeviceWork const& work) {
        std::printf("%s %s %u %d %u %.9f %.9f\n", work.module->moduleLabel().c_str(), work.what, work.events,
                    work.device, work.stream, work.begin, work.end);
      });
    }
  };

  /// Says which takers get a block that was given back with work still to come.
  class ProbeAllocator : public edm::global::EDAnalyzer<> {
  public:
    explicit ProbeAllocator(edm::ParameterSet const&) {}

  private:
    using Allocator = septum::internal::offload::Allocator;
    using DeviceStream = septum::internal::offload::DeviceStream;

    static void probe(char const* name, Allocator& allocator, DeviceStream& first, DeviceStream& second) {
      auto const block = allocator.take(1000, first);
      allocator.giveBack(block, first, first.nextTicket());
      auto const sayWhether = [&](char const* taker, DeviceStream& stream) {
        auto const taken = allocator.take(1000, stream);
        std::printf("%s %s %s\n", name, taker, taken.data == block.data ? "reused" : "fresh");
        if (taken.data == block.data)
          allocator.giveBack(block, first, first.nextTicket());
        return taken;
      };
      Allocator::Block const held[] = {sayWhether("other", second), sayWhether("same", first)};
      first.mark();
      hipCheck(hipStreamSynchronize(first.handle));
      sayWhether("later", second);
      for (auto const& other : held)
        if (other.data != block.data)
          allocator.giveBack(other, first, 0);
    }

    void analyze(edm::StreamID, edm::Event const&, edm::EventSetup const&) const override {
      septum::internal::offload::Devices devices;
      probe("device", devices.memoryOf(0), devices.stream(0, 0), devices.stream(0, 1));
      probe("pinned", devices.pinnedMemory(), devices.stream(0, 0), devices.stream(0, 1));
    }
  };

}  // namespace devtest

DEFINE_FWK_MODULE(devtest::Make);
DEFINE_FWK_MODULE(devtest::Borrow);
DEFINE_FWK_MODULE(devtest::Reverse);
DEFINE_FWK_MODULE(devtest::ReadRow);
DEFINE_FWK_MODULE(devtest::Print);
DEFINE_FWK_MODULE(devtest::ProbeAllocator);
DEFINE_FWK_EVENTSETUP_MODULE(devtest::Gains);
DEFINE_FWK_SERVICE(devtest::PrintDeviceWork);
