#include "FWCore/Engine/interface/InterpretedModule.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/PythonModules/interface/PythonObject.h"
#include "FWCore/PythonParameterSet/interface/LoadConfiguration.h"
#include "HeterogeneousCore/PythonModules/plugins/PythonQueue.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal {

  namespace {
    /// Runs a Python class or function that takes device arrays. It is batched whatever its batchSize, since only
    /// batches are kept from entering a module that is not concurrent.
    class PythonDeviceModule : public offload::DeviceModule,
                               public BatchedModule,
                               public InterpretedModule,
                               public TableMaker {
    public:
      static void fillDescriptions(edm::ConfigurationDescriptions& all) { PythonObject::describe(all); }

    protected:
      PythonDeviceModule(edm::ParameterSet const& parameters, Role role)
          : DeviceModule(role), BatchedModule(parameters), object_(afterBinding(parameters)) {
        offload::useBatches(*this, *this);
        // What it keeps is then ready for its next call, and its libraries need only one pool of memory.
        offload::keepToOneStream(*this);
        for (auto const& [tag, request] : object_.inputs())
          subject_.inputs.emplace_back(*this, tag, request);
        for (auto const& [instance, schema] : object_.outputs())
          subject_.outputs.emplace_back(*this, schema, instance);
      }

    private:
      static edm::ParameterSet const& afterBinding(edm::ParameterSet const& parameters) {
        ensurePython();
        PythonQueue::bind();
        return parameters;
      }

      void tableWanted(internal::Input const& input, std::string const& instance) final {
        for (RuntimeOutput& output : subject_.outputs)
          output.tableWanted(input, instance);
      }

      // Outside its calls, the module's libraries use streams of their own. Hence the waits.
      void beginJob() final {
        std::vector<RuntimeSchema> schemas;
        for (RuntimeInput& input : subject_.inputs) {
          input.resolve();
          schemas.push_back(input.match().schema);
        }
        object_.setInputSchemas(std::move(schemas));
        subject_.memory = std::make_shared<ArrayMemory>();
        DeviceScope const scope(0);
        object_.beginJob();
        hipCheck(hipDeviceSynchronize());
      }

      void endJob() final {
        DeviceScope const scope(0);
        // A fault has been reported by the events that met it.
        static_cast<void>(hipDeviceSynchronize());
        object_.endJob();
      }

      bool readsInBulk(unsigned input) const final { return offload::readsInBulk(*this, input); }
      bool needsEveryEvent() const final { return offload::isFilter(*this); }
      void runLaunch(std::function<void()> launch, unsigned threads) const final {
        object_.runLaunch(std::move(launch), threads);
      }
      void launchBatch(Batch& batch, edm::WaitingTaskHolder holder) const final {
        offload::launchBatch(*this, batch, std::move(holder));
      }

      void runOnDevice(device::Queue& queue, bool* accepted) const final {
        subject_.memory->reclaim();
        auto const own = std::make_shared<PythonQueue>(subject_, queue, accepted);
        // The results are put from Python, through that queue.
        object_.call(
            offload::UntypedQueue(queue).batch(), [&] { return pybind11::cast(own).release().ptr(); },
            [](PyObject*) {});
      }

      PythonQueue::Subject subject_;
      PythonObject object_;
    };

    template <offload::DeviceModule::Role role>
    class PythonDeviceModuleAs : public PythonDeviceModule {
    public:
      explicit PythonDeviceModuleAs(edm::ParameterSet const& parameters) : PythonDeviceModule(parameters, role) {}

      template <class T>
      static constexpr void describeModuleClass(ModuleClassOf<T>& type) {
        DeviceModule::describeModuleClass(type);
        type.kind = role == Role::Producer ? "EDProducer" : role == Role::Filter ? "EDFilter" : "EDAnalyzer";
      }
    };
  }  // namespace

}  // namespace septum::internal

using Role = septum::internal::offload::DeviceModule::Role;
using PythonDeviceProducer = septum::internal::PythonDeviceModuleAs<Role::Producer>;
using PythonDeviceFilter = septum::internal::PythonDeviceModuleAs<Role::Filter>;
using PythonDeviceAnalyzer = septum::internal::PythonDeviceModuleAs<Role::Analyzer>;
DEFINE_FWK_MODULE(PythonDeviceProducer);
DEFINE_FWK_MODULE(PythonDeviceFilter);
DEFINE_FWK_MODULE(PythonDeviceAnalyzer);
