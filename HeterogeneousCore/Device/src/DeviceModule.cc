#include "HeterogeneousCore/Device/src/DeviceModule.h"

#include <cmath>

#include "FWCore/ParameterSet/src/Rule.h"
#include "HeterogeneousCore/Device/src/Call.h"
#include "HeterogeneousCore/ROCmUtilities/src/Completions.h"

namespace septum::internal::offload {

  namespace {
    constexpr char const *sizeParameter = "batchSize", *deadlineParameter = "batchDeadlineMs";
    constexpr unsigned usualBatchSize = 256, largestBatchSize = 65536;
    constexpr double usualDeadlineMs = 5, longestDeadlineMs = 3600e3;

    thread_local edm::ParameterSet const* parametersOfNewModule = nullptr;

    /// The work of an event that is not batched is among its extras, under the module's address.
    BatchPlace placeOf(edm::Event const& event, Wiring const& wiring) {
      if (wiring.state.batchSize > 0)
        return event.septumStore().batch;
      return {const_cast<Work*>(static_cast<Work const*>(storeOf(event).findExtra(&wiring))), 0};
    }

    Work const* workLeftIn(edm::Event const& event, Wiring const& wiring) {
      for (auto const& port : wiring.outputs)
        if (void const* const slice = event.septumStore().cells[wiring.state.ports.outputs[port.declaration].cell])
          return static_cast<Slice const*>(slice)->table->work;
      return nullptr;
    }

    void addBatchParameters(edm::ParameterSetDescription const* described) {
      if (!described || DescriptionAccess::of(*described).unknown)
        return;
      // They are the plugin's own copies, which were not made constant.
      auto& description = const_cast<edm::ParameterSetDescription&>(*described);
      auto const rules = namedRules(description);
      if (!findRule(rules, sizeParameter))
        description.addUntracked<unsigned>(sizeParameter, usualBatchSize)
            ->setComment("The most events in a call; with 1, each is launched as it comes.");
      if (!findRule(rules, deadlineParameter))
        description.addUntracked<double>(deadlineParameter, usualDeadlineMs)
            ->setComment("For how long an event waits for its batch to fill.");
    }
  }  // namespace

  DeviceModule::Construction::Construction(edm::ParameterSet const& parameters) { parametersOfNewModule = &parameters; }

  DeviceModule::Construction::~Construction() { parametersOfNewModule = nullptr; }

  DeviceModule::DeviceModule(Role role) : wiring_(new Wiring{role, septumState()}) { septumState().isOnDevice = true; }

  DeviceModule::~DeviceModule() = default;

  edm::ParameterSet const& DeviceModule::septumParameters() const {
    if (!parametersOfNewModule)
      throw edm::Exception(edm::errors::LogicError)
          << "A device module is made by a job or a TestProcessor, and declares its inputs while it is constructed.";
    return *parametersOfNewModule;
  }

  Port DeviceModule::septumInput(WantedType onDevice,
                                 WantedType onHost,
                                 TableLayout const& layout,
                                 CountAdjacent countAdjacent,
                                 edm::InputTag const& tag) {
    auto const declaration = static_cast<unsigned>(septumState().inputs.size());
    // A source has nothing on a device, and is not to be asked.
    septumDeclarer.input(onDevice, tag.label() == "source" ? edm::InputTag() : tag, edm::InEvent);
    septumDeclarer.input(onHost, tag, edm::InEvent);
    septumState().inputs.back().isFallback = true;
    wiring_->inputs.push_back({&layout, countAdjacent, declaration});
    return {wiring_.get(), static_cast<unsigned>(wiring_->inputs.size() - 1)};
  }

  Port DeviceModule::septumOutput(ProductType const& onDevice,
                                  ProductType const& onHost,
                                  TableLayout const& layout,
                                  std::string const& instance) {
    if (wiring_->role == Role::Analyzer)
      throw edm::Exception(edm::errors::LogicError) << "An analyzer can have no Output: derive from a Producer.";
    auto const declaration = static_cast<unsigned>(septumState().outputs.size());
    septumDeclarer.output(onDevice, instance, edm::Transition::Event);
    septumDeclarer.output(onHost, instance, edm::Transition::Event);
    wiring_->outputs.push_back({&layout, declaration});
    return {wiring_.get(), static_cast<unsigned>(wiring_->outputs.size() - 1)};
  }

  void DeviceModule::septumDescribeBatchParameters(edm::ConfigurationDescriptions& descriptions) {
    PluginDescriptions const& all = DescriptionAccess::of(descriptions);
    addBatchParameters(all.fallback.get());
    for (auto const& labelled : all.labelled)
      addBatchParameters(labelled.description.get());
  }

  void DeviceModule::septumReadBatchParameters() {
    auto const size = septumParameters().getUntrackedParameter<unsigned>(sizeParameter, usualBatchSize);
    auto const deadline = septumParameters().getUntrackedParameter<double>(deadlineParameter, usualDeadlineMs);
    if (size < 1 || size > largestBatchSize)
      throw edm::Exception(edm::errors::Configuration)
          << sizeParameter << " is " << size << ", but must be from 1 (no batches) to " << largestBatchSize << '.';
    if (std::isnan(deadline) || deadline < 0 || deadline > longestDeadlineMs)
      throw edm::Exception(edm::errors::Configuration)
          << deadlineParameter << " is " << deadline << ", but must be from 0 to an hour.";
    septumState().batchSize = size == 1 ? 0 : size;
    septumState().batchSeconds = deadline * 1e-3;
  }

  void DeviceModule::septumHook(DeviceModule& module, HookCall const& call) {
    // Services get the whole timeline before they hear that the job has ended.
    if (call.hook == Hook::EndJob)
      finishCompletions();
    GlobalFamily::septumHook(module, call);
  }

  void DeviceModule::septumPlanned(edm::EDConsumerBase& module) {
    Wiring& wiring = *static_cast<DeviceModule&>(module).wiring_;
    ModuleState& state = module.septumState();
    wiring.devices = Devices::share();

    for (auto& port : wiring.inputs) {
      port.isOnDevice = state.inputs[port.declaration].product != nullptr;
      if (auto const* const product = state.inputs[port.declaration + (port.isOnDevice ? 0 : 1)].product) {
        port.cell = product->septumRecord.cell;
        port.sharesUpload = !port.isOnDevice && product->septumRecord.fallbackReaders > 1 && !wiring.devices->isHost();
      }
    }

    state.leavesWork = wiring.role == Role::Producer && !wiring.devices->waitsAtOnce();
    for (auto& port : wiring.outputs) {
      port.isPutOnHost = state.outputs[port.declaration + 1].septumRecord.readers > 0;
      state.leavesWork &= !port.isPutOnHost;
    }
    for (auto& port : wiring.outputs)
      port.isPutOnDevice = state.leavesWork || state.outputs[port.declaration].septumRecord.readers > 0;
  }

  void DeviceModule::septumAcquire(edm::EDConsumerBase& module,
                                   edm::Event const& event,
                                   edm::EventSetup const& setup,
                                   edm::WaitingTaskHolder holder) {
    auto const& self = static_cast<DeviceModule&>(module);
    ProductStore* const store = &storeOf(event);
    Batch const batch({&store, 1}, self.septumState().ports, setup);
    Call call(self, *self.wiring_, batch);
    store->keepExtra(self.wiring_.get(), call.makeWork());
    call.run(std::move(holder));
  }

  void DeviceModule::septumLaunchBatch(edm::EDConsumerBase& module, Batch& batch, edm::WaitingTaskHolder holder) {
    auto const& self = static_cast<DeviceModule&>(module);
    Call call(self, *self.wiring_, batch);
    batch.state = call.makeWork();
    call.run(std::move(holder));
  }

  bool DeviceModule::septumProcess(edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const&) {
    Wiring const& wiring = *static_cast<DeviceModule&>(module).wiring_;
    auto const [state, position] = placeOf(event, wiring);
    Work const& work = *static_cast<Work const*>(state);
    ProductStore& store = storeOf(event);
    for (auto const& output : work.hostOutputs)
      store.cells[output.place.cell] =
          output.borrow(output.isInStore ? store.addressOf(output.place) : nullptr, output.columns.data(),
                        output.shape.limit(position), output.shape.mostRowsOf(position));
    // As a byte, since a kernel may have left it as it was.
    return !work.accepted || reinterpret_cast<unsigned char const*>(work.accepted)[position] != 0;
  }

  bool DeviceModule::septumIsBusy(edm::EDConsumerBase& module, edm::Event const& event) {
    Work const* const work = workLeftIn(event, *static_cast<DeviceModule&>(module).wiring_);
    return work && !work->hasFinished();
  }

  void DeviceModule::septumDrain(edm::EDConsumerBase& module, edm::Event const& event, edm::WaitingTaskHolder holder) {
    Work const& work = *workLeftIn(event, *static_cast<DeviceModule&>(module).wiring_);
    try {
      DeviceScope const scope(work.lane.device);
      work.lane.markUpTo(work.ticket());
    } catch (...) {
      return holder.doneWaiting(work.devices.explain(work.lane, std::current_exception()));
    }
    work.devices.hold(work.lane, work.ticket(), std::move(holder));
  }

}  // namespace septum::internal::offload
