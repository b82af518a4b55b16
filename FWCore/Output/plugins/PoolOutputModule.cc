#include <algorithm>
#include <set>

#include "FWCore/Engine/interface/JoinableOutput.h"
#include "FWCore/Engine/interface/KeepRules.h"
#include "FWCore/Engine/interface/PlanReader.h"
#include "FWCore/Engine/interface/SelectiveOutput.h"
#include "FWCore/EventFormat/interface/InputHistory.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Output/plugins/OutputFile.h"
#include "FWCore/ServiceRegistry/interface/ActivityRegistry.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    Compression compressionOf(edm::ParameterSet const& parameters) {
      Compression compression{parameters.getUntrackedParameter<std::string>("compressionAlgorithm"),
                              parameters.getUntrackedParameter<int>("compressionLevel")};
      std::vector<std::string> const algorithms{"ZSTD", "ZLIB", "LZ4", "LZMA"};
      if (std::ranges::count(algorithms, compression.algorithm) == 0)
        throw edm::Exception(edm::errors::Configuration)
            << "compressionAlgorithm is '" << compression.algorithm << "', and must be one of " << join(algorithms)
            << '.' << didYouMean(compression.algorithm, algorithms);
      if (compression.level < 0 || compression.level > 9)
        throw edm::Exception(edm::errors::Configuration)
            << "compressionLevel is " << compression.level << ", and must be from 0, for none, to 9.";
      return compression;
    }

    StoredProcess describeProcess(edm::ParameterSet const& job) {
      // Services, options and the back end change no product, and differ between the shards of a job.
      edm::ParameterSet deciding;
      for (char const* const name : {"source", "modules", "paths", "aliases", "esModules", "esPrefers"})
        deciding.copyFrom(job, name);
      return {job.getParameter<std::string>("processName"), deciding.id().compactForm(), job.dump()};
    }

    /// Equal for outputs that would keep the same events of a file. Limits are left out: they decide what is read.
    std::uint64_t digestOfSkim(StoredProcess const& process, edm::ParameterSet const& job, edm::ParameterSet choice) {
      auto const& source = job.getParameterSet("source");
      for (char const* const name :
           {"treeName", "firstRun", "lumisToProcess", "lumisToSkip", "eventsToProcess", "eventsToSkip"})
        if (source.exists(name))
          choice.copyFrom(source, name);
      return digestOf(process.id + choice.dump());
    }
  }  // namespace

  /// Writes events, lumis and runs to a file that PoolSource, ROOT, uproot and pyarrow can read. Many threads call it
  /// at once.
  class PoolOutputModule : public GlobalFamily<OutputRole>,
                           public OrderedOutput,
                           public JoinableOutput,
                           public SelectiveOutput,
                           public PlanReader {
  public:
    explicit PoolOutputModule(edm::ParameterSet const& parameters) : PoolOutputModule(parameters, std::nullopt) {}

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      description.addUntracked<std::string>("fileName")->setComment("Parquet if it ends in .parquet; else RNTuple.");
      description.addUntracked<bool>("joinsFiles", false)
          ->setComment("For septum merge: adds no process to the history, and compresses as the first input does.");
      addSharedParameters(description);
      descriptions.addDefault(description);
    }

    template <class T>
    static constexpr void describeModuleClass(ModuleClassOf<T>& type) {
      GlobalFamily::describeModuleClass(type);
      type.interests |= lumisApartFromEvents;
    }

    void lumiAnnounced(std::uint64_t firstEvent) override { file_->lumiAnnounced(firstEvent); }
    void eventsEnded(unsigned stream, std::span<OrdinalSpan const> events) override {
      file_->eventsEnded(stream, events);
    }
    bool isFull() const override { return file_->isFull(); }
    void eventsTurnedAway() override { hasTurnedEventsAway_ = true; }
    bool canMerge(edm::ProductDescription const& product) const override { return isMergeable(product); }

  protected:
    PoolOutputModule(edm::ParameterSet const& parameters, std::optional<NanoAODNames> nanoAOD)
        : fileName_(parameters.getUntrackedParameter<std::string>("fileName")),
          compression_(compressionOf(parameters)),
          nanoAOD_(std::move(nanoAOD)),
          isJoining_(!nanoAOD_ && parameters.getUntrackedParameter<bool>("joinsFiles")),
          rules_(parameters.getUntrackedParameter<std::vector<std::string>>("outputCommands"),
                 "outputCommands",
                 nanoAOD_ ? nanoAOD_->namer() : KeepRules::Namer()),
          staged_(std::make_shared<StagedFile>(fileName_)) {
      if (nanoAOD_ && fileName_.ends_with(".parquet"))
        throw edm::Exception(edm::errors::Configuration)
            << "fileName is '" << fileName_ << "', but NanoAOD is a ROOT file. For Parquet, use PoolOutputModule.";
      if (parameters.exists("SelectEvents"))
        selectEvents_.copyFrom(parameters, "SelectEvents");
      if (parameters.exists("maxSize"))
        edm::LogWarning("PoolOutputModule") << "maxSize is not supported: all events go to '" << fileName_ << "'.";
    }

    static void addSharedParameters(edm::ParameterSetDescription& description) {
      description.addUntracked<std::string>("compressionAlgorithm", "ZSTD")->setComment("Or ZLIB, LZ4, LZMA.");
      description.addUntracked<int>("compressionLevel", 4)->setComment("From 0, for none, to 9.");
      OutputParameters::fillDescription(description);
      for (char const* const name : {"splitLevel", "basketSize", "eventAutoFlushCompressedSize", "maxSize"})
        description.addOptionalUntracked<int>(name)->setComment(noEffect);
      for (char const* const name : {"fastCloning", "overrideInputFileSplitLevels"})
        description.addOptionalUntracked<bool>(name)->setComment(noEffect);
      for (char const* const name : {"dropMetaData", "logicalFileName"})
        description.addOptionalUntracked<std::string>(name)->setComment(noEffect);
    }

    static constexpr char const* noEffect = "Accepted; it has no effect.";

  private:
    KeepRules const& outputCommands() const override { return rules_; }

    bool fitsNanoAOD(edm::ProductDescription const& product, bool isKeptByName) {
      std::string const reason = whyNotNanoAOD(product);
      if (reason.empty())
        return true;
      constexpr char const* ways = "Put its numbers into a table, write it with PoolOutputModule, or drop it.";
      if (isKeptByName)
        throw edm::Exception(edm::errors::DictionaryNotFound)
            << "outputCommands keeps " << describe(product) << ", which cannot be written: " << reason << ". " << ways;
      // Nearly every job has these.
      if (product.className() != "edm::TriggerResults")
        unfit_.push_back(describe(product) + ": " + reason + '.');
      return false;
    }

    bool takes(edm::ProductDescription const& product, bool isKeptByName) override {
      if (isIdColumn(product))
        return false;
      std::string const reason = whyUnstorable(product);
      if (reason.empty() && nanoAOD_ && !fitsNanoAOD(product, isKeptByName))
        return false;
      if (product.record().isColumn)
        columns_.insert(product.productInstanceName());
      if (reason.empty())
        return true;
      if (product.record().isColumn) {
        unreadableColumns_.emplace_back(product.productInstanceName(), isKeptByName);
        return false;
      }
      std::string const name = product.className() + " '" +
                               edm::InputTag(product.moduleLabel(), product.productInstanceName()).encode() + "'";
      if (isKeptByName)
        throw edm::Exception(edm::errors::DictionaryNotFound)
            << "outputCommands keeps " << name << ", which cannot be stored: " << reason << '.' << remedy;
      dropped_.push_back(name + ": " + reason + '.');
      return false;
    }

    /// Refuses a column that the files cannot agree on.
    std::set<std::string> sometimesAbsent(InputColumns const& input) const {
      for (std::string const& name : columns_)
        if (std::string const& conflict = input.column(name).conflict; !conflict.empty())
          throw edm::Exception(edm::errors::ProductNotFound)
              << "The column '" << name << "' cannot be written to '" << fileName_ << "': " << conflict
              << ". Read these files in separate jobs, or end outputCommands with 'drop *_source_" << name << "_*'.";
      return input.sometimesAbsent(columns_);
    }

    void jobPlanned(PlannedJob const& job, unsigned& /*interests*/) override {
      if (!dropped_.empty())
        edm::LogWarning("UnstorableProduct") << "These cannot be stored, and are left out of '" << fileName_ << "':\n  "
                                             << join(dropped_, "\n  ") << remedy;
      if (!unfit_.empty())
        edm::LogWarning("UnstorableProduct")
            << "These are left out of '" << fileName_ << "':\n  " << join(unfit_, "\n  ")
            << "\nPoolOutputModule can write them. Drop them to end this warning.";
      if (auto const* const source = dynamic_cast<SourceWithHistory const*>(&job.source))
        history_ = source->inputHistory();
      reportUnreadableColumns();
      if (!isJoining_)
        process_ = describeProcess(job.configuration);
      else if (history_ && history_->compression)
        compression_ = *history_->compression;
      if (isJoining_ && history_ && history_->unfitForJoining)
        std::rethrow_exception(history_->unfitForJoining);
      InputTables* const tables = history_ ? history_->tables.get() : nullptr;
      InputColumns const* const columns = history_ ? history_->columns.get() : nullptr;
      file_ = std::make_unique<OutputFile>(
          *staged_, fileName_, keptProducts(),
          OutputFile::Options{
              compression_,
              !nanoAOD_ && (!history_ || history_->hasEventDetails),
              nanoAOD_ || !history_ || history_->mayHaveRealData,
              columns ? sometimesAbsent(*columns) : std::set<std::string>(),
              job.streams,
              {tables, rules_, fileName_},
              nanoAOD_ ? &*nanoAOD_ : nullptr,
              columns,
              process_ ? std::optional(digestOfSkim(*process_, job.configuration, selectEvents_)) : std::nullopt});
      // The module is gone by then. If anything in the job fails, the file never gets its name.
      job.registry.watchJobSuccess([staged = staged_, isWhole = isWhole_] {
        if (!*isWhole)
          throw staged->error(edm::errors::FileWriteError,
                              "it is incomplete, after a failure that the job passed over");
        staged->commitResult();
      });
    }

    void reportUnreadableColumns() const {
      std::vector<std::string> lines;
      for (auto const& [name, isKeptByName] : unreadableColumns_) {
        auto const type = history_->columns ? history_->columns->column(name).storedType : "";
        lines.push_back("'" + name + "': its type" + (type.empty() ? "" : ", " + type + ",") + " is not supported.");
        if (isKeptByName)
          throw edm::Exception(edm::errors::DictionaryNotFound) << "outputCommands keeps the column " << lines.back();
      }
      if (!lines.empty() && isJoining_)
        throw edm::Exception(edm::errors::DictionaryNotFound)
            << "The merged file would lack these columns:\n  " << join(lines, "\n  ")
            << "\nIf they are not needed, copy the files in a job with PoolOutputModule.";
      if (!lines.empty())
        edm::LogWarning("UnstorableProduct")
            << "These columns are left out of '" << fileName_ << "':\n  " << join(lines, "\n  ");
    }

    void nameColumnsThatAreNoProducts() {
      for (Leaf const& leaf : identityLeaves(edm::InEvent))
        commandCheck->seeColumn(leaf.path);
      for (Branch const& branch : file_->branches())
        commandCheck->seeInTree({{}, {branch.name}});
      if (history_)
        for (auto const branch : {edm::InLumi, edm::InRun})
          for (auto const& column : history_->tables->firstColumns(branch))
            commandCheck->seeColumn(column.name);
    }

    void beginJob() override {
      nameColumnsThatAreNoProducts();
      if (history_)
        history_->tables->start();
    }

    void write(edm::EventForOutput const& event) override { file_->write(event); }
    void writeLuminosityBlock(edm::LuminosityBlockForOutput const& lumi) override { file_->end(lumi); }
    void writeRun(edm::RunForOutput const& run) override { file_->end(run); }

    void endJob() override {
      auto processes = history_ ? history_->processes() : std::vector<StoredProcess>();
      if (process_)
        processes.push_back(*process_);
      *isWhole_ = file_->close(std::move(processes), history_ ? history_->madeUpIds() : std::vector<std::string>(),
                               hasTurnedEventsAway_);
    }

    static constexpr char const* remedy =
        "\nList a struct's members with SEPTUM_MEMBERS, or name the class in its package's src/classes_def.xml (which "
        "needs ROOT at build time), or drop the product.";

    std::string fileName_;
    Compression compression_;
    /// None for an event file.
    std::optional<NanoAODNames> nanoAOD_;
    bool isJoining_;
    bool hasTurnedEventsAway_ = false;
    KeepRules rules_;
    edm::ParameterSet selectEvents_;
    std::shared_ptr<StagedFile> staged_;
    std::shared_ptr<bool> isWhole_ = std::make_shared<bool>();
    /// Those that no file can hold, and those that only NanoAOD cannot.
    std::vector<std::string> dropped_, unfit_;
    /// The input's columns that `outputCommands` keep, whether they can be stored or not.
    std::set<std::string> columns_;
    std::shared_ptr<InputHistory const> history_;
    std::optional<StoredProcess> process_;
    std::unique_ptr<OutputFile> file_;
    /// With whether `outputCommands` spell out the name.
    std::vector<std::pair<std::string, bool>> unreadableColumns_;
  };

  /// The same writer, with its products laid out as NanoAOD's TTrees.
  class NanoAODOutputModule final : public PoolOutputModule {
  public:
    explicit NanoAODOutputModule(edm::ParameterSet const& parameters)
        : PoolOutputModule(parameters, NanoAODNames(parameters)) {}

    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
      edm::ParameterSetDescription description;
      description.addUntracked<std::string>("fileName");
      addSharedParameters(description);
      NanoAODNames::fillDescription(description);
      for (char const* const name : {"saveProvenance", "fakeNameForCrab"})
        description.addOptionalUntracked<bool>(name)->setComment(noEffect);
      description.addOptionalUntracked<int>("autoFlush")->setComment(noEffect);
      descriptions.addDefault(description);
    }
  };

}  // namespace septum::internal

using septum::internal::NanoAODOutputModule;
using septum::internal::PoolOutputModule;
DEFINE_FWK_MODULE(NanoAODOutputModule);
DEFINE_FWK_MODULE(PoolOutputModule);
