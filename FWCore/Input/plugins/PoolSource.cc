#include <algorithm>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/InputSource.h"

#include "FWCore/Engine/interface/PlanReader.h"
#include "FWCore/Engine/interface/SeekableSource.h"
#include "FWCore/Input/plugins/ChunkBlock.h"
#include "FWCore/Input/plugins/InputCommandCheck.h"
#include "FWCore/Input/src/StoredInput.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    using Strings = std::vector<std::string>;

    template <class Range>
    EventSet eventSet(edm::ParameterSet const& parameters, char const* name) {
      return EventSet{parameters.getUntrackedParameter<std::vector<Range>>(name)};
    }

    void refuseUnsupported(edm::ParameterSet const& parameters) {
      if (!parameters.getUntrackedParameter<Strings>("secondaryFileNames").empty()) {
        throw edm::Exception(edm::errors::Configuration)
            << "secondaryFileNames is not supported. Write one file that has all the products: run the job that made "
               "these files again, with an output module that keeps its input too ('keep *').";
      }
      Strings const modes{"noDuplicateCheck", "checkEachFile", "checkEachRealDataFile", "checkAllFilesOpened"};
      auto const mode = parameters.getUntrackedParameter<std::string>("duplicateCheckMode");
      if (std::ranges::find(modes, mode) == modes.end()) {
        throw edm::Exception(edm::errors::Configuration)
            << "duplicateCheckMode is '" << mode << "', and must be one of " << join(modes) << '.'
            << didYouMean(mode, modes);
      }
    }

    EventReader::Options readerOptions(edm::ParameterSet const& parameters) {
      refuseUnsupported(parameters);
      auto fileNames = parameters.getUntrackedParameter<Strings>("fileNames");
      if (fileNames.empty()) {
        throw edm::Exception(edm::errors::Configuration) << "fileNames is empty. Name at least one input file.";
      }
      return {.fileNames = std::move(fileNames),
              .treeName = parameters.getUntrackedParameter<std::string>("treeName"),
              .skipEvents = parameters.getUntrackedParameter<unsigned int>("skipEvents"),
              .skipBadFiles = parameters.getUntrackedParameter<bool>("skipBadFiles"),
              .refusesDuplicateFiles =
                  parameters.getUntrackedParameter<std::string>("duplicateCheckMode") != "noDuplicateCheck",
              .selection = {.lumisToProcess = eventSet<edm::LuminosityBlockRange>(parameters, "lumisToProcess"),
                            .lumisToSkip = eventSet<edm::LuminosityBlockRange>(parameters, "lumisToSkip"),
                            .eventsToProcess = eventSet<edm::EventRange>(parameters, "eventsToProcess"),
                            .eventsToSkip = eventSet<edm::EventRange>(parameters, "eventsToSkip"),
                            .firstRun = parameters.getUntrackedParameter<unsigned int>("firstRun")}};
    }
  }  // namespace

  /// A base class, so that it exists before the bases that refer to it.
  struct OpenInput {
    OpenInput(edm::ParameterSet const& parameters, Declarations& declarer, EventReader::Options options)
        : inputCommands(parameters.getUntrackedParameter<Strings>("inputCommands"), "inputCommands"),
          stored(declarer, inputCommands, options),
          reader(stored.watching(std::move(options))) {}

    KeepRules inputCommands;
    StoredInput stored;
    EventReader reader;
  };

  /// Reads events from files of any format, and offers their columns as products.
  class PoolSource : public edm::InputSource,
                     private OpenInput,
                     public ColumnProducts,
                     public SeekableSource,
                     public PlanReader,
                     public SourceWithHistory {
  public:
    PoolSource(edm::ParameterSet const& parameters, edm::InputSourceDescription const& description)
        : InputSource(parameters, description),
          OpenInput(parameters, declarationsOf(*this), readerOptions(parameters)),
          ColumnProducts(declarationsOf(*this), reader, stored, inputCommands) {}

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      description.addUntracked<Strings>("fileNames")->setComment("TTree, RNTuple or Parquet: paths, patterns, URLs.");
      description.addUntracked<std::string>("treeName", "")->setComment("By default the only tree, or else 'Events'.");
      description.addUntracked<unsigned int>("skipEvents", 0)->setComment("Counts selected events.");
      description.addUntracked<bool>("skipBadFiles", false)->setComment("Only warn of files that cannot be opened.");
      description.addUntracked<unsigned int>("firstRun", 1)->setComment("Earlier runs are skipped.");
      for (auto const* name : {"lumisToProcess", "lumisToSkip"}) {
        description.addUntracked(name, std::vector<edm::LuminosityBlockRange>{});
      }
      for (auto const* name : {"eventsToProcess", "eventsToSkip"}) {
        description.addUntracked(name, std::vector<edm::EventRange>{});
      }
      description.addUntracked<std::string>("duplicateCheckMode", "checkAllFilesOpened")
          ->setComment("With 'noDuplicateCheck' a file may be listed twice. Single events are never compared.");
      description.addUntracked("inputCommands", Strings{"keep *"})
          ->setComment("What is dropped is absent from events.");
      description.addUntracked("secondaryFileNames", Strings{})->setComment("Other values are not supported.");
      descriptions.addDefault(description);
    }

    template <class T>
    static constexpr void describeModuleClass(ModuleClassOf<T>& type) {
      InputSource::describeModuleClass(type);
      for (Phase const phase :
           {Phase::GlobalBeginRun, Phase::GlobalBeginLumi, Phase::GlobalEndLumi, Phase::GlobalEndRun})
        type.on(phase, [](PoolSource& self, PhaseCall const& call) { self.stored.transit(call); });
      // It takes part in lumis only if the plan needs their products.
      type.interests = globalRuns;
    }

  private:
    void jobPlanned(PlannedJob const& job, unsigned& interests) override {
      if (auto const* const file = reader.file())
        reportUnmatchedCommands(inputCommands, *file);
      requestColumns();
      stored.requestColumns(reader, interests);
      auto const& limits = job.configuration.getParameterSet("maxEvents");
      if (auto const events = limits.getUntrackedParameter<int>("input", -1); events >= 0)
        reader.expectAtMost(events);
    }

    std::shared_ptr<InputHistory const> inputHistory() const override { return stored.history(); }

    bool nextEvent(edm::EventAuxiliary& next) override {
      if (stored.isUsed())
        return stored.next(reader, next);
      if (!reader.next())
        return false;
      next = edm::EventAuxiliary({reader.run(), reader.lumi(), 0});
      return true;
    }

    ItemType itemType() const override { return stored.itemType(); }

    unsigned extend(EventRange& range, std::size_t most, Within within, edm::EventAuxiliary& identity) override {
      if (!block_ || &block_->chunk() != reader.chunk().get())
        block_ = std::make_shared<ChunkBlock>(reader.chunk(), *this, stored);
      unsigned const first = block_->positionOf(reader.position());
      if (range.count == 0)
        range = {block_, first};
      else if (range.block != block_ || range.first + range.count != first)
        return 0;
      Chunk const& chunk = block_->chunk();
      std::size_t const available = block_->positionOf(stored.nextScopeEntry() - chunk.firstEntry) - first;
      unsigned const end = block_->endOfScope(first, first + static_cast<unsigned>(std::min(most, available)), within);
      reader.skip(block_->rowAt(end - 1) - reader.position());
      identity = block_->identityAt(reader.position());
      range.count += end - first;
      return end - first;
    }

    void readEvent(edm::Event&) override {
      throw edm::Exception(edm::errors::LogicError, "PoolSource hands out its events in ranges.");
    }

    // A stored reference may lead into a column.
    void allowLateProducts(std::set<unsigned> const& cells) override {
      if (!stored.hasEventReferences())
        ColumnProducts::allowLateProducts(cells);
    }

    bool canSkipReading() const override { return true; }
    SourceIndex makeIndex(std::uint64_t enough) override { return reader.makeIndex(enough); }
    void seek(SourceIndex const& index, std::uint64_t events) override { stored.seek(reader, index, events); }
    void noteProcessed(ProcessedEvents const& events) override { stored.inputTables().noteProcessed(events); }

    std::shared_ptr<ChunkBlock const> block_;
  };

}  // namespace septum::internal

using septum::internal::PoolSource;
DEFINE_FWK_INPUT_SOURCE(PoolSource);
