#include "HeterogeneousCore/Device/interface/detail/DeviceModule.h"

#include <algorithm>

#include "FWCore/ParameterSet/interface/Rule.h"
#include "HeterogeneousCore/Device/src/Call.h"
#include "HeterogeneousCore/Device/src/SharedTransfer.h"
#include "HeterogeneousCore/ROCmUtilities/interface/detail/Completions.h"

namespace septum::internal::offload {

  namespace {
    thread_local edm::ParameterSet const* shownParameters = nullptr;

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

    void addBatchParameters(std::shared_ptr<edm::ParameterSetDescription const>& described) {
      if (!described)
        return;
      auto const amended = std::make_shared<edm::ParameterSetDescription>(*described);
      BatchedModule::describeBatchParameters(*amended);
      described = amended;
    }
  }  // namespace

  ShownParameters::ShownParameters(edm::ParameterSet const& parameters) { shownParameters = &parameters; }

  ShownParameters::~ShownParameters() { shownParameters = nullptr; }

  DeviceModule::DeviceModule(Role role) : wiring_(new Wiring{role, declarationsOf(*this)}) {}

  DeviceModule::~DeviceModule() = default;

  edm::ParameterSet const& parametersOfNewModule() {
    if (!shownParameters)
      throw edm::Exception(edm::errors::LogicError)
          << "A device module is made by a job or a TestProcessor, and declares its inputs while it is constructed.";
    return *shownParameters;
  }

  Port declareInput(DeviceModule& module,
                    WantedType onDevice,
                    WantedType onHost,
                    TableLayout const& layout,
                    CountAdjacent countAdjacent,
                    edm::InputTag const& tag) {
    Wiring& wiring = wiringOf(module);
    Declarations& declared = declarationsOf(module);
    auto const declaration = static_cast<unsigned>(declared.inputs().size());
    // A source has nothing on a device, and is not to be asked.
    declared.input(onDevice, tag.label() == "source" ? edm::InputTag() : tag, edm::InEvent);
    declared.input(onHost, tag, edm::InEvent);
    declared.inputs().back().isFallback = true;
    wiring.inputs.push_back({&layout, countAdjacent, declaration});
    return {&wiring, static_cast<unsigned>(wiring.inputs.size() - 1)};
  }

  Port declareOutput(DeviceModule& module,
                     ProductType const& onDevice,
                     ProductType const& onHost,
                     TableLayout const& layout,
                     std::string const& instance) {
    Wiring& wiring = wiringOf(module);
    Declarations& declared = declarationsOf(module);
    if (wiring.role == DeviceModule::Role::Analyzer)
      throw edm::Exception(edm::errors::LogicError) << "An analyzer can have no Output: derive from a Producer.";
    auto const declaration = static_cast<unsigned>(declared.outputs().size());
    declared.output(onDevice, instance, edm::Transition::Event);
    declared.output(onHost, instance, edm::Transition::Event);
    wiring.outputs.push_back({&layout, declaration});
    return {&wiring, static_cast<unsigned>(wiring.outputs.size() - 1)};
  }

  void describeBatchParameters(edm::ConfigurationDescriptions& descriptions) {
    PluginDescriptions& all = DescriptionAccess::of(descriptions);
    addBatchParameters(all.fallback);
    for (auto& labelled : all.labelled)
      addBatchParameters(labelled.description);
  }

  void useBatches(DeviceModule& module, BatchedModule const& batches) { wiringOf(module).batches = &batches; }

  bool readsInBulk(DeviceModule const& module, unsigned input) {
    auto const* const product = declarationsOf(module).inputs()[input].product;
    return std::ranges::any_of(wiringOf(module).inputs, [&](Wiring::InputPort const& port) {
      return port.isOnDevice ? input == port.declaration
                             : input == port.declaration + 1 && product && product->record().isColumn;
    });
  }

  bool isFilter(DeviceModule const& module) { return wiringOf(module).role == DeviceModule::Role::Filter; }

  void finishTimeline() { finishCompletions(); }

  void DeviceModule::jobPlanned(PlannedJob const& job, unsigned& /*interests*/) {
    Wiring& wiring = *wiring_;
    Declarations const& declared = wiring.declared;
    wiring.registry = &job.registry;
    wiring.transfer = sharedTransfer();
    wiring.lastTickets = &wiring.transfer->devices.addModule(declared.description().moduleLabel());

    for (auto& port : wiring.inputs) {
      port.isOnDevice = declared.inputs()[port.declaration].product != nullptr;
      if (auto const* const product = declared.inputs()[port.declaration + (port.isOnDevice ? 0 : 1)].product) {
        port.cell = product->record().cell;
        port.sharesUpload =
            !port.isOnDevice && product->record().fallbackReaders > 1 && wiring.transfer->sharesUploads();
      }
    }

    wiring.leavesWork = wiring.role == Role::Producer && !wiring.transfer->waitsAtOnce();
    for (auto& port : wiring.outputs) {
      port.isPutOnHost = declared.outputs()[port.declaration + 1].record().readers > 0;
      port.isPutOnDevice = declared.outputs()[port.declaration].record().readers > 0;
      wiring.leavesWork &= !port.isPutOnHost;
    }
  }

  void launchEvent(edm::EDConsumerBase& module,
                   edm::Event const& event,
                   edm::EventSetup const& setup,
                   edm::WaitingTaskHolder holder) {
    auto const& self = static_cast<DeviceModule&>(module);
    ProductStore* const store = &storeOf(event);
    BatchPart const part{1, &store};
    Batch const batch({&part, 1}, declarationsOf(self).ports(), setup, nullptr);
    Call call(self, wiringOf(self), batch);
    store->keepExtra(&wiringOf(self), call.prepare());
    call.run(std::move(holder));
  }

  void launchBatch(DeviceModule const& module, Batch& batch, edm::WaitingTaskHolder holder) {
    Call call(module, wiringOf(module), batch);
    batch.state = call.prepare();
    batch.bytes = call.run(std::move(holder));
  }

  bool putResults(edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const&) {
    Wiring const& wiring = wiringOf(static_cast<DeviceModule&>(module));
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
