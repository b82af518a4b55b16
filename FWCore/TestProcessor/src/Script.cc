#include "FWCore/TestProcessor/interface/detail/Script.h"

#include <bit>

#include "FWCore/Framework/interface/ESProducer.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/Modules.h"

namespace septum::internal {

  namespace {
    constexpr char const* scriptParameter = "@script";

    TestScript& scriptOf(edm::ParameterSet const& parameters) {
      if (!parameters.exists(scriptParameter))
        throw edm::Exception(edm::errors::Configuration, "This plugin works only inside edm::test::TestProcessor.");
      return *std::bit_cast<TestScript*>(parameters.getParameter<unsigned long long>(scriptParameter));
    }

    class TestSource : public edm::InputSource {
    public:
      TestSource(edm::ParameterSet const& parameters, edm::InputSourceDescription const&)
          : script_(scriptOf(parameters)) {
        // Each is declared under a name of its own, and then passed off as another module's.
        for (auto const& product : script_.products) {
          Declarations& declared = declarationsOf(*this);
          declared.output(*product.type, '@' + std::to_string(declared.outputs().size()), edm::Transition::Event);
          ProductRecord& record = declared.outputs().back().record();
          record.label = product.tag.label();
          record.instance = product.tag.instance();
          if (!product.tag.process().empty() && product.tag.process() != record.process) {
            record.process = product.tag.process();
            record.age = 1;
          }
        }
      }

      bool nextEvent(edm::EventAuxiliary& identity) override {
        auto const item = std::exchange(script_.next, std::nullopt);
        if (item) {
          identity = edm::EventAuxiliary(item->id);
          type_ = item->type;
        }
        return item.has_value();
      }

      ItemType itemType() const override { return type_; }

      void readEvent(edm::Event& event) override {
        for (auto const& put : std::exchange(script_.puts, {}))
          put(event);
      }

    private:
      TestScript& script_;
      ItemType type_ = ItemType::IsEvent;
    };

    /// Every run and lumi is an interval of its own, so that it sees the data that the test gave last.
    class TestESSource : public edm::ESProducer, public edm::EventSetupRecordIntervalFinder {
    public:
      explicit TestESSource(edm::ParameterSet const& parameters) {
        for (auto const& condition : scriptOf(parameters).conditions) {
          findingRecordWithKey(edm::eventsetup::EventSetupRecordKey(edm::TypeID(*condition.record->info).className()));
          auto const make = [&condition](edm::EventSetup const&) { return condition.value; };
          provisionsOf(*this).emplace_back(new Provision{condition.record, condition.type, condition.label, make});
        }
      }

    private:
      void setIntervalFor(edm::eventsetup::EventSetupRecordKey const&,
                          edm::IOVSyncValue const& point,
                          edm::ValidityInterval& interval) override {
        interval = {point, point};
      }
    };

    /// Consumes the tested module's products on the test's behalf: a device module downloads only what is consumed.
    class TestReader : public edm::global::EDAnalyzer<> {
    public:
      explicit TestReader(edm::ParameterSet const& parameters) {
        callWhenNewProductsRegistered(
            [this, label = parameters.getParameter<std::string>("module")](edm::ProductDescription const& product) {
              if (product.moduleLabel() == label && product.branchType() == edm::InEvent)
                consumes(edm::TypeToGet(product.unwrappedTypeID()), {label, product.productInstanceName()});
            });
      }

    private:
      void analyze(edm::StreamID, edm::Event const&, edm::EventSetup const&) const override {}
    };

    DEFINE_FWK_MODULE(TestReader);
    DEFINE_FWK_INPUT_SOURCE(TestSource);
    DEFINE_FWK_EVENTSETUP_SOURCE(TestESSource);
  }  // namespace

  void TestScript::attachTo(edm::ParameterSet& configuration) {
    auto const plugin = [this](std::string const& type, std::string const& label, std::string const& kind) {
      edm::ParameterSet parameters;
      parameters.addParameter("@module_type", type);
      parameters.addParameter("@module_label", label);
      parameters.addParameter("@module_edm_type", kind);
      parameters.addParameter(scriptParameter, std::bit_cast<unsigned long long>(this));
      return parameters;
    };
    configuration.addParameter("source", plugin("TestSource", "source", "Source"));
    auto conditionModules = configuration.getParameterSetVector("esModules");
    conditionModules.push_back(plugin("TestESSource", "@test", "ESSource"));
    configuration.addParameter("esModules", conditionModules);
  }

}  // namespace septum::internal
