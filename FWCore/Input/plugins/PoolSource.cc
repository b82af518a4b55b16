#include <algorithm>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/InputSource.h"

#include "FWCore/Engine/interface/PlanReader.h"
#include "FWCore/Engine/interface/RunBreak.h"
#include "FWCore/Engine/interface/SeekableSource.h"
#include "FWCore/Input/plugins/ChunkBlock.h"
#include "FWCore/Input/plugins/InputCommandCheck.h"
#include "FWCore/Input/plugins/ScopeColumns.h"
#include "FWCore/Input/src/DataSetAccounts.h"
#include "FWCore/Input/src/StoredInput.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    using Strings = std::vector<std::string>;

    template <class Range>
    EventSet eventSet(edm::ParameterSet const& parameters, char const* name) {
      return EventSet{parameters.getUntrackedParameter<std::vector<Range>>(name)};
    }

    EventSelection selectionOf(edm::ParameterSet const& parameters) {
      return {.lumisToProcess = eventSet<edm::LuminosityBlockRange>(parameters, "lumisToProcess"),
              .lumisToSkip = eventSet<edm::LuminosityBlockRange>(parameters, "lumisToSkip"),
              .eventsToProcess = eventSet<edm::EventRange>(parameters, "eventsToProcess"),
              .eventsToSkip = eventSet<edm::EventRange>(parameters, "eventsToSkip"),
              .firstRun = parameters.getUntrackedParameter<unsigned int>("firstRun")};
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
      auto dataSets = readDataSets(parameters);
      if (fileNames.empty() && dataSets.empty()) {
        throw edm::Exception(edm::errors::Configuration)
            << "fileNames is empty. Name at least one input file, or give dataSets.";
      }
      bool const selects = dataSets.empty() || std::ranges::any_of(dataSets, &DataSet::isData);
      return {.fileNames = std::move(fileNames),
              .treeName = parameters.getUntrackedParameter<std::string>("treeName"),
              .skipEvents = parameters.getUntrackedParameter<unsigned int>("skipEvents"),
              .skipBadFiles = parameters.getUntrackedParameter<bool>("skipBadFiles"),
              .refusesDuplicateFiles =
                  parameters.getUntrackedParameter<std::string>("duplicateCheckMode") != "noDuplicateCheck",
              .selection = selects ? selectionOf(parameters) : EventSelection{},
              .dataSets = std::move(dataSets)};
    }
  }  // namespace

  /// A base class, so that it exists before the bases that refer to it.
  struct OpenInput {
    OpenInput(edm::ParameterSet const& parameters, Declarations& declarer, EventReader::Options const& options)
        : inputCommands(parameters.getUntrackedParameter<Strings>("inputCommands"), "inputCommands"),
          stored(declarer, inputCommands, options),
          scopeColumns(declarer, options),
          accounts(options.dataSets.empty() ? nullptr : std::make_unique<DataSetAccounts>(options)),
          reader(accounts ? accounts->watching(stored.watching(options)) : stored.watching(options)) {
      if (accounts)
        accounts->open(reader);
    }

    KeepRules inputCommands;
    StoredInput stored;
    ScopeColumns scopeColumns;
    /// Null in a job without data sets.
    std::unique_ptr<DataSetAccounts> const accounts;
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
      description.addUntracked("fileNames", Strings{})->setComment("TTree, RNTuple or Parquet: paths, patterns, URLs.");
      describeDataSets(description);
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
        type.on(phase, [](PoolSource& self, PhaseCall const& call) { self.transit(call); });
      // It takes part in lumis only if the plan needs their products.
      type.interests = globalRuns;
    }

  private:
    void jobPlanned(PlannedJob const& job, unsigned& interests) override {
      if (auto const* const file = reader.file())
        reportUnmatchedCommands(inputCommands, *file);
      requestColumns();
      stored.requestColumns(reader, interests);
      scopeColumns.read(reader);
      if (scopeColumns.hasLumiProducts() && (interests & globalLumis) == 0)
        interests |= globalLumis | lumisApartFromEvents;
      // A shard would open files that it does not read.
      if (accounts && !job.configuration.exists("shard"))
        accounts->tryFirstFiles(reader);
      auto const& limits = job.configuration.getParameterSet("maxEvents");
      if (auto const events = limits.getUntrackedParameter<int>("input", -1); events >= 0)
        reader.expectAtMost(events);
    }

    std::shared_ptr<InputHistory const> inputHistory() const override { return stored.history(); }

    void prepareFor(InputDemand demand) override {
      if (accounts)
        accounts->checkOutputs(demand);
      ColumnProducts::prepareFor(std::move(demand));
    }

    void columnWanted(Input& input, edm::ModuleDescription const& consumer) override {
      input.branch == edm::InEvent ? ColumnProducts::columnWanted(input, consumer) : scopeColumns.want(input);
    }

    void transit(PhaseCall const& call) {
      // Reading waits for a run to begin, but goes on to later data sets while lumis begin.
      if (call.phase == Phase::GlobalBeginRun)
        dataSetOfRun_ = givenDataSet_.value_or(0);
      stored.transit(call, dataSetOfRun_);
      if (isBegin(call.phase))
        scopeColumns.put(call.run ? static_cast<ProductAccess const&>(*call.run) : *call.lumi, dataSetOfRun_);
    }

    void endJob() override {
      if (accounts)
        accounts->close(reader);
    }

    bool nextEvent(edm::EventAuxiliary& next) override { return accounts ? nextOfDataSets(next) : nextItem(next); }

    bool nextOfDataSets(edm::EventAuxiliary& next) {
      if (auto const held = std::exchange(afterBreak_, std::nullopt)) {
        next = *held;
        return true;
      }
      if (!nextItem(next))
        return false;
      unsigned const dataSet = stored.dataSet(reader);
      if (std::exchange(givenDataSet_, dataSet).value_or(dataSet) != dataSet)
        afterBreak_ = std::exchange(next, runBreak());
      accounts->announce(dataSet);
      return true;
    }

    bool nextItem(edm::EventAuxiliary& next) {
      if (stored.isUsed())
        return stored.next(reader, next);
      if (!reader.next())
        return false;
      next = edm::EventAuxiliary({reader.run(), reader.lumi(), 0});
      return true;
    }

    ItemType itemType() const override { return afterBreak_ ? ItemType::IsRun : stored.itemType(); }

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
    void seek(SourceIndex const& index, std::uint64_t events) override {
      givenDataSet_.reset();
      afterBreak_.reset();
      if (accounts)
        accounts->forgetVisits();
      stored.seek(reader, index, events);
    }

    void noteProcessed(ProcessedEvents const& events) override {
      stored.inputTables().noteProcessed(events, reader);
      if (accounts)
        accounts->noteProcessed(events);
    }

    std::shared_ptr<ChunkBlock const> block_;
    std::optional<unsigned> givenDataSet_;
    unsigned dataSetOfRun_ = 0;
    /// The first item of a data set, while the last one's run is being ended.
    std::optional<edm::EventAuxiliary> afterBreak_;
  };

}  // namespace septum::internal

using septum::internal::PoolSource;
DEFINE_FWK_INPUT_SOURCE(PoolSource);
