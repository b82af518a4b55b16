#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "FWCore/Engine/interface/DataSetLedger.h"
#include "FWCore/Random/interface/RandomNumberGenerator.h"
#include "FWCore/Random/plugins/ModuleSeeds.h"
#include "FWCore/ServiceRegistry/interface/Service.h"
#include "FWCore/ServiceRegistry/interface/ServiceMaker.h"
#include "FWCore/Utilities/interface/CallContext.h"
#include "FWCore/Utilities/interface/InputTag.h"
#include "FWCore/Utilities/interface/Names.h"

#ifdef SEPTUM_HAS_CLHEP
#include "FWCore/Random/plugins/ClhepEngine.h"
#endif

namespace septum::internal {
  namespace {

    using Use = ModuleSeeds::Use;

    constexpr std::array stateParameters{"saveFileName", "restoreFileName", "restoreStateLabel"};

    [[noreturn]] void refuseStateParameter(char const* name) {
      throw edm::Exception(edm::errors::Configuration)
          << "The parameter " << name << " is not supported, and must be empty. There is no state to keep: an event's "
          << "random numbers come back whenever it is processed with the same seed and module label.";
    }

    std::vector<std::uint32_t> readSeeds(edm::ParameterSet const& module, std::string const& label) {
      auto seeds = module.getUntrackedParameter("initialSeedSet", std::vector<std::uint32_t>{});
      if (module.exists("initialSeed") != seeds.empty()) {
        throw edm::Exception(edm::errors::Configuration)
            << "The PSet '" << label << "' needs either an initialSeed or a non-empty initialSeedSet, and not both.";
      }
      return seeds.empty() ? std::vector{module.getUntrackedParameter<std::uint32_t>("initialSeed")} : seeds;
    }

    // All of the service that needs no CLHEP.
    class SeedService : public edm::RandomNumberGenerator {
    public:
      static constexpr bool keepsNothingForEvents = true;

      SeedService(edm::ParameterSet const& config, edm::ActivityRegistry& registry) {
        for (auto const* name : stateParameters) {
          if (!config.getUntrackedParameter<std::string>(name).empty()) {
            refuseStateParameter(name);
          }
        }
        if (!config.getUntrackedParameter<edm::InputTag>("restoreStateTag").label().empty()) {
          refuseStateParameter("restoreStateTag");
        }
        auto const offset = config.getUntrackedParameter<std::uint32_t>("eventSeedOffset");
        for (bool const tracked : {true, false}) {
          for (auto const& label : config.getParameterNamesForType<edm::ParameterSet>(tracked)) {
            auto const& module = tracked ? config.getParameterSet(label) : config.getUntrackedParameterSet(label);
            seeds_.try_emplace(label, readSeeds(module, label), label, offset);
          }
        }
        if (auto const* const ledger = findService<DataSetLedger>()) {
          follow(*ledger, registry);
        }
      }

      static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
        edm::ParameterSetDescription module;
        module.addOptionalUntracked<std::uint32_t>("initialSeed");
        module.addOptionalUntracked<std::vector<std::uint32_t>>("initialSeedSet");
        module.addOptionalUntracked<std::string>("engineName")->setComment("Ignored: there is one kind of engine.");

        edm::ParameterSetDescription description;
        for (bool const tracked : {true, false}) {
          description
              .addNode(
                  edm::ParameterWildcard<edm::ParameterSetDescription>("*", edm::RequireZeroOrMore, tracked, module))
              ->setComment("The seeds of the module with this label.");
        }
        description.addUntracked("eventSeedOffset", 0U)->setComment("Changes the numbers of events, but not of lumis.");
        for (auto const* name : stateParameters) {
          description.addUntracked(name, std::string{})->setComment("Not supported.");
        }
        description.addUntracked("restoreStateTag", edm::InputTag{})->setComment("Not supported.");
        description.addUntracked("verbose", false)->setComment("Ignored.");
        description.addUntracked("enableChecking", false)->setComment("Ignored.");
        descriptions.add("RandomNumberGeneratorService", description);
      }

      CLHEP::HepRandomEngine& getEngine(edm::StreamID const&) override { refuseWithoutClhep(); }
      CLHEP::HepRandomEngine& getEngine(edm::LuminosityBlockIndex const&) override { refuseWithoutClhep(); }

      std::uint32_t mySeed() const override { return caller().second.firstSeed(); }

      RandomEngine engineFor(edm::EventID const& event) const override {
        return caller().second.engine(Use::engineFor, event);
      }

    protected:
      using SeedsByLabel = std::map<std::string, ModuleSeeds>;

      SeedsByLabel const& seeds() const { return seeds_; }

      SeedsByLabel::value_type const& caller() const {
        if (currentCall == nullptr || currentCall->module == nullptr) {
          throw edm::Exception(edm::errors::LogicError)
              << "RandomNumberGeneratorService was called outside a module's method, or on a thread that the module "
                 "started, so it cannot tell whose numbers are wanted. Get the engine in the method and pass it on.";
        }
        auto const& label = currentCall->module->moduleLabel();
        auto const found = seeds_.find(label);
        if (found == seeds_.end()) {
          refuseLabel(label);
        }
        return *found;
      }

    private:
      void follow(DataSetLedger const& ledger, edm::ActivityRegistry& registry) {
        // A variation must differ from the nominal result by what is varied, and not by chance.
        for (Variation const& variation : ledger.variations()) {
          for (std::size_t index = 0; index != variation.copies.size(); ++index) {
            if (auto const original = seeds_.find(variation.originals[index]); original != seeds_.end()) {
              seeds_.try_emplace(variation.copies[index], original->second);
            }
          }
        }
        registry.preGlobalBeginRunSignal_.connectPassive([this, &ledger](auto const&) {
          if (auto const records = ledger.records(); !records.empty()) {
            for (auto& [label, seeds] : seeds_) {
              seeds.enterDataSet(records[ledger.current()].name);
            }
          }
        });
      }

      [[noreturn]] void refuseLabel(std::string const& label) const {
        std::vector<std::string> labels;
        for (auto const& entry : seeds_) {
          labels.push_back(entry.first);
        }
        throw edm::Exception(edm::errors::Configuration)
            << "The module '" << label << "' has no seed. Add\n  process.RandomNumberGeneratorService." << label
            << " = cms.PSet(initialSeed=cms.untracked.uint32(1))\nSeeds exist for: "
            << (labels.empty() ? "no module" : join(labels, ", ", 20)) << '.' << didYouMean(label, labels);
      }

      [[noreturn]] static void refuseWithoutClhep() {
        throw edm::Exception(edm::errors::UnimplementedFeature)
            << "getEngine is not supported in a build without CLHEP. Install CLHEP and build again, or use engineFor.";
      }

      SeedsByLabel seeds_;
    };

#ifdef SEPTUM_HAS_CLHEP
    // Engines restart on signals rather than in getEngine, because modules may keep the reference between events.
    class RandomService final : public SeedService {
    public:
      RandomService(edm::ParameterSet const& config, edm::ActivityRegistry& registry)
          : SeedService{config, registry}, registry_{registry} {
        registry.watchPreallocate(this, &RandomService::allocate);
        registry.watchPreModuleConstruction([this](edm::ModuleDescription const& module) {
          if (seeds().contains(module.moduleLabel())) {
            ids_[module.moduleLabel()] = module.id();
          }
        });
        registry.watchPreRequestedCall(this, &RandomService::restartStream);
        registry.preGlobalBeginLumiSignal_.connectPassive(
            [this](auto const& lumi) { restartLumi(Use::beginLumi, lumi); });
        registry.preGlobalEndLumiSignal_.connectPassive([this](auto const& lumi) { restartLumi(Use::endLumi, lumi); });
      }

      CLHEP::HepRandomEngine& getEngine(edm::StreamID const& stream) override {
        return lend(&Engines::ofStreams, stream, "StreamID");
      }

      CLHEP::HepRandomEngine& getEngine(edm::LuminosityBlockIndex const& lumi) override {
        return lend(&Engines::ofLumis, lumi, "LuminosityBlockIndex");
      }

    private:
      // Each module has its own, since the modules of one event can run at the same time.
      struct Engines {
        ModuleSeeds const* seeds;
        std::vector<ClhepEngine> ofStreams;
        std::vector<ClhepEngine> ofLumis;
      };

      void allocate(edm::service::SystemBounds const& bounds) {
        for (auto const& [label, moduleSeeds] : seeds()) {
          auto& engines = engines_[label] = {&moduleSeeds, std::vector<ClhepEngine>(bounds.maxNumberOfStreams()),
                                             std::vector<ClhepEngine>(bounds.maxNumberOfConcurrentLuminosityBlocks())};
          for (unsigned stream = 0; stream < engines.ofStreams.size(); ++stream) {
            engines.ofStreams[stream].restart(moduleSeeds.engine(Use::beforeEvents, edm::EventID{0, 0, stream}));
          }
          if (auto const id = ids_.find(label); id != ids_.end()) {
            enginesById_.resize(std::max<std::size_t>(enginesById_.size(), id->second + 1));
            enginesById_[id->second] = &engines;
          }
        }
      }

      void restartStream(edm::StreamContext const& stream, edm::ModuleCallingContext const& call, bool isAcquire) {
        auto& engines = *enginesById_.at(call.moduleDescription()->id());
        engines.ofStreams.at(stream.streamID()).restartHere(engineAt(engines, stream.eventID(), isAcquire));
      }

      static RandomEngine engineAt(Engines const& engines, edm::EventID const& event, bool isAcquire) {
        return engines.seeds->engine(isAcquire ? Use::acquire : Use::eventMethod, event);
      }

      // Only a module that has an engine needs it restarted, so the others' calls cost nothing.
      void beginRestarting(Engines const& engines, ClhepEngine& engine) const {
        CallContext const& call = *currentCall;
        if (!ids_.contains(call.module->moduleLabel())) {
          return;  // The source has no such calls.
        }
        registry_.requestCallsOf(call.module->id());
        if (call.phaseContext->phase == Phase::Event) {
          engine.restart(engineAt(engines, call.phaseContext->id(), call.isAcquire));
        }
      }

      void restartLumi(Use use, edm::GlobalContext const& lumi) {
        for (auto& [label, engines] : engines_) {
          engines.ofLumis.at(lumi.luminosityBlockIndex()).restart(engines.seeds->engine(use, lumi.luminosityBlockID()));
        }
      }

      CLHEP::HepRandomEngine& lend(std::vector<ClhepEngine> Engines::* kind, unsigned index, char const* indexType) {
        auto const found = engines_.find(caller().first);
        if (found == engines_.end() || index >= (found->second.*kind).size()) {
          throw edm::Exception(edm::errors::LogicError)
              << "There is no random engine for the " << indexType << ' ' << index
              << ". Use that of the current event or lumi; in a constructor, only mySeed and engineFor work.";
        }
        ClhepEngine& engine = (found->second.*kind)[index];
        if (kind == &Engines::ofStreams && !engine.isLent()) {
          beginRestarting(found->second, engine);
        }
        return engine.lend();
      }

      edm::ActivityRegistry& registry_;
      std::map<std::string, Engines> engines_;
      std::map<std::string, unsigned> ids_;
      std::vector<Engines*> enginesById_;
    };
#else
    using RandomService = SeedService;
#endif

    using Maker = edm::serviceregistry::AllArgsMaker<edm::RandomNumberGenerator, RandomService>;
    DEFINE_FWK_SERVICE_MAKER(RandomNumberGeneratorService, Maker);

  }  // namespace
}  // namespace septum::internal
