#include "FWCore/Planner/interface/TriggerResultInserter.h"

#include "FWCore/Framework/interface/TriggerResults.h"
#include "FWCore/Framework/interface/detail/Roles.h"

namespace septum::internal {

  namespace {
    constexpr char const* pluginName = "TriggerResultInserter";

    class TriggerResultInserter : public SharedProducerRole {
    public:
      explicit TriggerResultInserter(edm::ParameterSet const& parameters)
          : names_(parameters.getParameter<std::vector<std::string>>("@trigger_paths")) {}

    private:
      void produce(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
        auto const* const first = storeOf(event).paths.data();
        event.emplace(results_, std::vector(first, first + names_.size()), names_);
      }

      edm::TriggerNames names_;
      edm::EDPutTokenT<edm::TriggerResults> results_ = produces();
    };

    PluginRegistration const registration(moduleCategory, pluginName, moduleEntry<TriggerResultInserter>());
  }  // namespace

  edm::ParameterSet triggerResultInserter(std::vector<std::string> const& pathNames) {
    edm::ParameterSet parameters;
    parameters.addParameter<std::string>("@module_type", pluginName);
    parameters.addParameter<std::string>("@module_label", "TriggerResults");
    parameters.addParameter<std::string>("@module_edm_type", moduleClass<TriggerResultInserter>.kind);
    parameters.addParameter("@trigger_paths", pathNames);
    return parameters;
  }

  bool isTriggerResultInserter(Module const& module) { return module.description().moduleName() == pluginName; }

}  // namespace septum::internal
