#pragma once

#include <memory>
#include <string>
#include <type_traits>

#include "FWCore/Engine/interface/AsyncModule.h"
#include "FWCore/Engine/interface/BatchedModule.h"
#include "FWCore/Engine/interface/PlanReader.h"
#include "FWCore/Framework/interface/detail/Families.h"
#include "FWCore/ParameterSet/interface/ConfigurationDescriptions.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "HeterogeneousCore/Device/interface/detail/Adjacent.h"

namespace septum::device {
  class Queue;
  struct Grid;
  template <TableRow Row>
  class Input;
  template <TableRow Row>
  class Output;
  template <class T, class Record>
  class Constants;
}  // namespace septum::device

namespace septum::internal::offload {

  struct DeviceTable;
  struct Wiring;

  /// One event's rows of a table on a device.
  struct EventSlice {
    DeviceTable const* table;
    unsigned event;
  };

  /// The product that device modules pass each other.
  template <class Row>
  struct OnDevice : EventSlice {
    using SeptumTransient = void;
  };

  /// A module's input or output.
  struct Port {
    Wiring const* module;
    unsigned index;
  };

  class Call;
  class DeviceModule;

  /// While it lasts, a module that this thread constructs can see these parameters, and so needs no constructor.
  struct ShownParameters {
    explicit ShownParameters(edm::ParameterSet const& parameters);
    ShownParameters(ShownParameters const&) = delete;
    ShownParameters& operator=(ShownParameters const&) = delete;
    ~ShownParameters();
  };

  // For constructors only.
  edm::ParameterSet const& parametersOfNewModule();
  Port declareInput(DeviceModule& module,
                    WantedType onDevice,
                    WantedType onHost,
                    TableLayout const& layout,
                    CountAdjacent countAdjacent,
                    edm::InputTag const& tag);
  Port declareOutput(DeviceModule& module,
                     ProductType const& onDevice,
                     ProductType const& onHost,
                     TableLayout const& layout,
                     std::string const& instance);

  // What the scheduler calls for one event, which is treated as a batch of one.
  void launchEvent(edm::EDConsumerBase& module,
                   edm::Event const& event,
                   edm::EventSetup const& setup,
                   edm::WaitingTaskHolder holder);
  bool putResults(edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const&);
  /// So that services get the whole timeline before they hear that the job has ended.
  void finishTimeline();

  // For `Batched`.
  void useBatches(DeviceModule& module, BatchedModule const& batches);
  void describeBatchParameters(edm::ConfigurationDescriptions& descriptions);
  void launchBatch(DeviceModule const& module, Batch& batch, edm::WaitingTaskHolder holder);
  bool readsInBulk(DeviceModule const& module, unsigned input);
  bool isFilter(DeviceModule const& module);

  class DeviceRole : public edm::EDConsumerBase {
  public:
    static constexpr void describeModuleClass(ModuleClass& type) {
      type.isOnDevice = true;
      type.acquire = &launchEvent;
      type.process = &putResults;
    }
  };

  class DeviceModule : public GlobalFamily<DeviceRole>, public AsyncModule, public PlanReader {
  public:
    enum class Role { Producer, Filter, Analyzer };

    ~DeviceModule() override;

    template <class T>
    static constexpr void describeModuleClass(ModuleClassOf<T>& type) {
      GlobalFamily::describeModuleClass(type);
      type.makeWith([](Construction const& given) -> std::unique_ptr<edm::EDConsumerBase> {
        ShownParameters const shown(given.parameters);
        if constexpr (std::is_constructible_v<T, edm::ParameterSet const&>)
          return std::make_unique<T>(given.parameters);
        else
          return std::make_unique<T>();
      });
      type.on(Phase::GlobalBeginRun,
              [](DeviceModule& self, PhaseCall const& call) { self.beginRun(*call.run, *call.setup); });
      type.on(Phase::GlobalEndRun,
              [](DeviceModule& self, PhaseCall const& call) { self.endRun(*call.run, *call.setup); });
      type.on(Phase::EndJob, [](DeviceModule&, PhaseCall const&) { finishTimeline(); });
    }

    void jobPlanned(PlannedJob const& job, unsigned& interests) final;
    bool mayLeaveWork() const final;
    bool hasWorkLeft(edm::Event const& event) const final;
    void awaitWorkLeft(edm::Event const& event, edm::WaitingTaskHolder holder) const final;

  protected:
    using Queue = device::Queue;
    using Grid = device::Grid;
    template <TableRow Row>
    using Input = device::Input<Row>;
    template <TableRow Row>
    using Output = device::Output<Row>;
    template <class T, class Record>
    using Constants = device::Constants<T, Record>;

    explicit DeviceModule(Role role);

    /// No event is in flight meanwhile, so these may change the module.
    virtual void beginRun(edm::Run const&, edm::EventSetup const&) {}
    virtual void endRun(edm::Run const&, edm::EventSetup const&) {}

  private:
    friend class offload::Call;
    friend Wiring& wiringOf(DeviceModule const& module) { return *module.wiring_; }

    virtual void runOnDevice(device::Queue& queue, bool* accepted) const = 0;

    std::unique_ptr<Wiring> wiring_;
  };

  template <class Base>
  class Batched : public Base, public BatchedModule {
  public:
    Batched() : BatchedModule(parametersOfNewModule()) {
      if (wantsBatches())
        offload::useBatches(*this, *this);
    }

    template <class T>
    static constexpr void describeModuleClass(ModuleClassOf<T>& type) {
      Base::describeModuleClass(type);
      if constexpr (requires(edm::ConfigurationDescriptions& all) { T::fillDescriptions(all); })
        type.describeParameters = [](edm::ConfigurationDescriptions& all) {
          T::fillDescriptions(all);
          offload::describeBatchParameters(all);
        };
    }

  private:
    void launchBatch(Batch& batch, edm::WaitingTaskHolder holder) const final {
      offload::launchBatch(*this, batch, std::move(holder));
    }
    bool wantsBatches() const final { return batchSettings.size != 1; }
    bool readsInBulk(unsigned input) const final { return offload::readsInBulk(*this, input); }
    bool needsEveryEvent() const final { return offload::isFilter(*this); }
  };

}  // namespace septum::internal::offload
