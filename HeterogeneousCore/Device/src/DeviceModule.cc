#include "HeterogeneousCore/Device/interface/detail/DeviceModule.h"

#include <algorithm>

#include "FWCore/ParameterSet/interface/Rule.h"
#include "HeterogeneousCore/Device/src/Call.h"
#include "HeterogeneousCore/Device/src/SharedTransfer.h"
#include "HeterogeneousCore/ROCmUtilities/interface/detail/Completions.h"

namespace septum::internal::offload {

  namespace {
    thread_local edm::ParameterSet const* parametersOfNewModule = nullptr;

    struct PlaceInCall {
      LaunchedCall const* call;
      unsigned position;
    };

    /// The call of an event that is not batched is among its extras, under the module's address.
    PlaceInCall placeOf(edm::Event const& event, Wiring const& wiring) {
      if (!wiring.batches)
        return {static_cast<LaunchedCall const*>(storeOf(event).findExtra(&wiring)), 0};
      BatchPlace const place = wiring.batches->placeInBatch(event);
      return {static_cast<LaunchedCall const*>(place.state), place.position};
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
    wiring.transfer = sharedTransfer();
    wiring.lastTickets = &wiring.transfer->devices.addModule(state.description.moduleLabel());

    for (auto& port : wiring.inputs) {
      port.isOnDevice = state.inputs[port.declaration].product != nullptr;
      if (auto const* const product = state.inputs[port.declaration + (port.isOnDevice ? 0 : 1)].product) {
        port.cell = product->septumRecord.cell;
        port.sharesUpload =
            !port.isOnDevice && product->septumRecord.fallbackReaders > 1 && wiring.transfer->sharesUploads();
      }
    }

    wiring.leavesWork = wiring.role == Role::Producer && !wiring.transfer->waitsAtOnce();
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
    store->keepExtra(self.wiring_.get(), call.prepare());
    call.run(std::move(holder));
  }

  void DeviceModule::septumLaunch(Batch& batch, edm::WaitingTaskHolder holder) const {
    Call call(*this, *wiring_, batch);
    batch.state = call.prepare();
    batch.bytes = call.run(std::move(holder));
  }

  bool DeviceModule::septumProcess(edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const&) {
    Wiring const& wiring = *static_cast<DeviceModule&>(module).wiring_;
    auto const [call, position] = placeOf(event, wiring);
    ProductStore& store = storeOf(event);
    for (auto const& [table, place] : call->deviceOutputs)
      store.cells[place.cell] = new (store.addressOf(place)) EventSlice{table, position};
    if (call->sharesLate)
      for (auto const& [table, cell] : call->sharedUploads)
        Inputs::share(*table, cell, store, position);
    for (auto const& output : call->hostOutputs)
      store.cells[output.place.cell] =
          output.borrow(output.isInStore ? store.addressOf(output.place) : nullptr, output.columns.data(),
                        output.table->partition.limit(position), output.table->partition.mostRowsOf(position));
    // As a byte, since a kernel may have left it as it was.
    return call->verdicts.empty() || reinterpret_cast<unsigned char const*>(call->verdicts.data())[position] != 0;
  }

  bool DeviceModule::mayLeaveWork() const { return wiring_->leavesWork; }

  bool DeviceModule::hasWorkLeft(edm::Event const& event) const {
    LaunchedCall const* const call = placeOf(event, *wiring_).call;
    return call && call->hasWorkLeft();
  }

  void DeviceModule::awaitWorkLeft(edm::Event const& event, edm::WaitingTaskHolder holder) const {
    placeOf(event, *wiring_).call->awaitWorkLeft(std::move(holder));
  }

}  // namespace septum::internal::offload
