#include "HeterogeneousCore/Device/interface/detail/DeviceModule.h"

#include <algorithm>

#include "FWCore/ParameterSet/interface/detail/Rule.h"
#include "HeterogeneousCore/Device/src/Call.h"
#include "HeterogeneousCore/ROCmUtilities/interface/detail/Completions.h"

namespace septum::internal::offload {

  namespace {
    thread_local edm::ParameterSet const* parametersOfNewModule = nullptr;

    /// The work of an event that is not batched is among its extras, under the module's address.
    BatchPlace placeOf(edm::Event const& event, Wiring const& wiring) {
      if (wiring.batches)
        return wiring.batches->placeInBatch(event);
      return {const_cast<QueuedWork*>(static_cast<QueuedWork const*>(storeOf(event).findExtra(&wiring))), 0};
    }

    void addBatchParameters(edm::ParameterSetDescription const* described) {
      // They are the plugin's own copies, which were not made constant.
      if (described)
        BatchedModule::describeBatchParameters(const_cast<edm::ParameterSetDescription&>(*described));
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

  void DeviceModule::septumUseBatches(BatchedModule const& batches) { wiring_->batches = &batches; }

  bool DeviceModule::septumReadsInBulk(unsigned input) const {
    auto const* const product = septumState().inputs[input].product;
    return std::ranges::any_of(wiring_->inputs, [&](Wiring::InputPort const& port) {
      return port.isOnDevice ? input == port.declaration
                             : input == port.declaration + 1 && product && product->septumRecord.isColumn;
    });
  }

  bool DeviceModule::septumIsFilter() const { return wiring_->role == Role::Filter; }

  void DeviceModule::septumHook(DeviceModule& module, HookCall const& call) {
    // Services get the whole timeline before they hear that the job has ended.
    if (call.hook == Hook::EndJob)
      finishCompletions();
    GlobalFamily::septumHook(module, call);
    if (call.at<edm::Run>(Hook::GlobalBegin))
      module.beginRun(*call.run, *call.setup);
    else if (call.at<edm::Run>(Hook::GlobalEnd))
      module.endRun(*call.run, *call.setup);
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

    wiring.leavesWork = wiring.role == Role::Producer && !wiring.devices->waitsAtOnce();
    for (auto& port : wiring.outputs) {
      port.isPutOnHost = state.outputs[port.declaration + 1].septumRecord.readers > 0;
      port.isPutOnDevice = state.outputs[port.declaration].septumRecord.readers > 0;
      wiring.leavesWork &= !port.isPutOnHost;
    }
  }

  void DeviceModule::septumAcquire(edm::EDConsumerBase& module,
                                   edm::Event const& event,
                                   edm::EventSetup const& setup,
                                   edm::WaitingTaskHolder holder) {
    auto const& self = static_cast<DeviceModule&>(module);
    ProductStore* const store = &storeOf(event);
    BatchPart const part{1, &store};
    Batch const batch({&part, 1}, self.septumState().ports, setup, nullptr);
    Call call(self, *self.wiring_, batch);
    store->keepExtra(self.wiring_.get(), call.makeWork());
    call.run(std::move(holder));
  }

  void DeviceModule::septumLaunch(Batch& batch, edm::WaitingTaskHolder holder) const {
    Call call(*this, *wiring_, batch);
    batch.state = call.makeWork();
    call.run(std::move(holder));
    batch.bytes = static_cast<QueuedWork const&>(*batch.state).bytesUsed;
  }

  bool DeviceModule::septumProcess(edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const&) {
    Wiring const& wiring = *static_cast<DeviceModule&>(module).wiring_;
    auto const [state, position] = placeOf(event, wiring);
    QueuedWork const& work = *static_cast<QueuedWork const*>(state);
    ProductStore& store = storeOf(event);
    for (auto const& [table, place] : work.deviceOutputs)
      store.cells[place.cell] = new (store.addressOf(place)) EventSlice{table, position};
    if (work.sharesLate)
      for (auto const& [table, cell] : work.sharedUploads)
        Inputs::share(*table, cell, store, position);
    for (auto const& output : work.hostOutputs)
      store.cells[output.place.cell] =
          output.borrow(output.isInStore ? store.addressOf(output.place) : nullptr, output.columns.data(),
                        output.partition.limit(position), output.partition.mostRowsOf(position));
    // As a byte, since a kernel may have left it as it was.
    return !work.accepted || reinterpret_cast<unsigned char const*>(work.accepted)[position] != 0;
  }

  bool DeviceModule::mayLeaveWork() const { return wiring_->leavesWork; }

  bool DeviceModule::hasWorkLeft(edm::Event const& event) const {
    auto const* const work = static_cast<QueuedWork const*>(placeOf(event, *wiring_).state);
    return work && work->isLeftRunning && !work->hasFinished();
  }

  void DeviceModule::awaitWorkLeft(edm::Event const& event, edm::WaitingTaskHolder holder) const {
    QueuedWork const& work = *static_cast<QueuedWork const*>(placeOf(event, *wiring_).state);
    try {
      DeviceScope const scope(work.stream.device);
      work.stream.markUpTo(work.ticket());
    } catch (...) {
      return holder.doneWaiting(work.devices.explain(work.stream, std::current_exception()));
    }
    work.devices.hold(work.stream, work.ticket(), std::move(holder));
  }

}  // namespace septum::internal::offload
