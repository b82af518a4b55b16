#include "FWCore/Engine/interface/InterpretedModule.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/PythonModules/interface/PythonObject.h"

namespace septum::internal {

  /// Runs a Python class or function that takes host arrays.
  template <class Base>
  class PythonModule : public Base, public InterpretedModule {
  public:
    explicit PythonModule(edm::ParameterSet const& parameters) : Base(parameters), object_(parameters) {
      for (auto const& [tag, request] : object_.inputs())
        this->consumesTable(tag, request);
      for (auto const& [instance, schema] : object_.outputs())
        this->producesTable(schema, instance);
    }

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) { PythonObject::describe(descriptions); }

  private:
    void inputsResolved() override {
      std::vector<RuntimeSchema> schemas(object_.inputs().size());
      for (unsigned port = 0; port != schemas.size(); ++port)
        schemas[port] = this->inputSchema(port);
      object_.setInputSchemas(std::move(schemas));
    }

    void beginJob() override { object_.beginJob(); }
    void endJob() override { object_.endJob(); }
    void processBatch(TableBatch& batch) const override { object_.process(batch); }
    void runLaunch(std::function<void()> launch, unsigned threads) const override {
      object_.runLaunch(std::move(launch), threads);
    }

    PythonObject object_;
  };

}  // namespace septum::internal

using PythonProducer = septum::internal::PythonModule<septum::internal::TableProducer>;
using PythonFilter = septum::internal::PythonModule<septum::internal::TableFilter>;
using PythonAnalyzer = septum::internal::PythonModule<septum::internal::TableAnalyzer>;
DEFINE_FWK_MODULE(PythonProducer);
DEFINE_FWK_MODULE(PythonFilter);
DEFINE_FWK_MODULE(PythonAnalyzer);
