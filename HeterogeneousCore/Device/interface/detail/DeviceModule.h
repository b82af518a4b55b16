#pragma once

#include <memory>
#include <string>
#include <type_traits>

#include "FWCore/Engine/interface/AsyncModule.h"
#include "FWCore/Engine/interface/BatchedModule.h"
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

  /// What the scheduler calls. One event is treated as a batch of one.
  class DeviceModule : public GlobalFamily<edm::EDConsumerBase>, public AsyncModule {
  public:
    enum class Role { Producer, Filter, Analyzer };

    ~DeviceModule() override;

    template <class T>
    static std::unique_ptr<edm::EDConsumerBase> septumMake(edm::ParameterSet const& parameters, ModuleState&) {
      Construction const scope(parameters);
      if constexpr (std::is_constructible_v<T, edm::ParameterSet const&>)
        return std::make_unique<T>(parameters);
      else
        return std::make_unique<T>();
    }
    static constexpr unsigned septumInterests = globalRuns;
    static void septumHook(DeviceModule& module, HookCall const& call);
    static void septumPlanned(edm::EDConsumerBase& module);
    static void septumAcquire(edm::EDConsumerBase&, edm::Event const&, edm::EventSetup const&, edm::WaitingTaskHolder);
    static bool septumProcess(edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const&);

    bool mayLeaveWork() const final;
    bool hasWorkLeft(edm::Event const& event) const final;
    void awaitWorkLeft(edm::Event const& event, edm::WaitingTaskHolder holder) const final;

    // For constructors only.
    edm::ParameterSet const& septumParameters() const;
    Port septumInput(WantedType onDevice, WantedType onHost, TableLayout const&, CountAdjacent, edm::InputTag const&);
    Port septumOutput(ProductType const& onDevice, ProductType const& onHost, TableLayout const&, std::string const&);

    virtual void septumRun(device::Queue& queue, bool* accepted) const = 0;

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

    // For `Batched`.
    void septumUseBatches(BatchedModule const& batches);
    static void septumDescribeBatchParameters(edm::ConfigurationDescriptions& descriptions);
    void septumLaunch(Batch& batch, edm::WaitingTaskHolder holder) const;
    bool septumReadsInBulk(unsigned input) const;
    bool septumIsFilter() const;

  private:
    /// Shows the module that this thread constructs its parameters, so that it needs no constructor.
    struct Construction {
      explicit Construction(edm::ParameterSet const& parameters);
      Construction(Construction const&) = delete;
      Construction& operator=(Construction const&) = delete;
      ~Construction();
    };

    std::unique_ptr<Wiring> wiring_;
  };

  template <class Base>
  class Batched : public Base, public BatchedModule {
  public:
    Batched() : BatchedModule(this->septumParameters()) {
      if (wantsBatches())
        this->septumUseBatches(*this);
    }

    static void septumAmend(edm::ConfigurationDescriptions& descriptions) {
      Base::septumDescribeBatchParameters(descriptions);
    }

  private:
    void launchBatch(Batch& batch, edm::WaitingTaskHolder holder) const final {
      this->septumLaunch(batch, std::move(holder));
    }
    bool wantsBatches() const final { return batchSettings.size != 1; }
    bool readsInBulk(unsigned input) const final { return this->septumReadsInBulk(input); }
    bool needsEveryEvent() const final { return this->septumIsFilter(); }
  };

}  // namespace septum::internal::offload
