#include "FWCore/Output/plugins/OutputFile.h"

#include "FWCore/EventFormat/interface/RunChecksums.h"
#include "FWCore/Files/interface/JobFiles.h"
#include "FWCore/Output/plugins/NanoAODScopes.h"
#include "FWCore/PluginManager/interface/detail/Registry.h"

namespace septum::internal {

  namespace {
    OutputFormat const& formatFor(std::string const& fileName) {
      bool const hasRoot = pluginExists(fileWriterCategory, "ROOT");
      bool const isParquet = fileName.ends_with(".parquet") || (!hasRoot && withoutFileScheme(fileName) == "/dev/null");
      if (!isParquet && !hasRoot)
        throw std::runtime_error(
            "this Septum has no ROOT. Bundles and builds made without it write only Parquet: end the name in .parquet");
      return *static_cast<OutputFormat const*>(findPlugin(fileWriterCategory, isParquet ? "Parquet" : "ROOT").maker);
    }

    TreeFormat const& treeFormat() {
      if (!pluginExists(treeWriterCategory, "ROOT"))
        throw std::runtime_error(
            "this Septum has no ROOT, and so writes no TTrees. Use PoolOutputModule, with a name that ends in "
            ".parquet");
      return *static_cast<TreeFormat const*>(findPlugin(treeWriterCategory, "ROOT").maker);
    }

    Leaves eventIdentity(OutputFile::Options const& options) {
      Leaves leaves = identityLeaves(edm::InEvent, options.hasEventDetails);
      if (!options.hasEventDetails && options.mayHaveRealData)
        leaves.push_back({realDataPath, {Number::Bool}});
      return leaves;
    }
  }  // namespace

  OutputFile::OutputFile(StagedFile const& staged,
                         std::string const& name,
                         KeptProducts const& kept,
                         Options const& options)
      : staged_(staged),
        options_(options),
        events_(edm::InEvent, eventIdentity(options), kept, {}, options.sometimesAbsent),
        sorter_(events_.leaves(), options.streams, [this](Rows& rows) { deliver(rows); }),
        lumis_(edm::InLumi, kept, options.scopes),
        runs_(edm::InRun, kept, options.scopes) {
    if (options.nanoAOD)
      nanoAOD_.emplace(events_, *options.nanoAOD, options.scopes.outputCommands, options.inputColumns);
    try {
      if (nanoAOD_)
        writer_ = treeFormat().create(staged.directory(), staged.temporaryName(), branches(), options.compression);
      else
        writer_ =
            formatFor(name).create(staged.directory(), staged.temporaryName(), events_.leaves(), options.compression);
    } catch (cms::Exception const&) {
      throw;
    } catch (std::exception const& cause) {
      throw staged.error(edm::errors::FileOpenError, cause.what());
    }
  }

  template <class Action>
  void OutputFile::guarded(Action&& action) {
    if (hasFailed_.load(std::memory_order_relaxed)) [[unlikely]]
      return;
    try {
      action();
    } catch (std::exception const& cause) {
      if (hasFailed_.exchange(true))
        return;  // another thread reports the cause
      sorter_.abandon();
      if (dynamic_cast<cms::Exception const*>(&cause) || dynamic_cast<std::bad_alloc const*>(&cause))
        throw;
      throw staged_.error(edm::errors::FileWriteError, cause.what());
    }
  }

  void OutputFile::write(edm::Event const& event) {
    guarded([&] {
      edm::EventAuxiliary const& identity = event.eventAuxiliary();
      sorter_.add(storeOf(event), [&](Column* columns) {
        appendNumber<std::uint32_t>(columns[0], identity.run());
        appendNumber<std::uint32_t>(columns[1], identity.luminosityBlock());
        appendNumber<std::uint64_t>(columns[2], identity.event());
        if (options_.hasEventDetails) {
          Column* const details = columns + firstEventDetail;
          appendNumber<std::uint64_t>(details[0], identity.time().value());
          appendNumber<bool>(details[1], identity.isRealData());
          appendNumber<std::uint8_t>(details[2], identity.experimentType());
          appendNumber<std::int32_t>(details[3], identity.bunchCrossing());
          appendNumber<std::int32_t>(details[4], identity.orbitNumber());
        } else if (options_.mayHaveRealData) {
          appendNumber<bool>(columns[firstEventDetail], identity.isRealData());
        }
        std::size_t const bytes = events_.write(event, columns);
        if (nanoAOD_)
          nanoAOD_->check(columns);
        return bytes;
      });
    });
  }

  void OutputFile::deliver(Rows& rows) {
    if (nanoAOD_)
      realData_.add(rows[firstEventDetail]);
    clusters_.add(*writer_, rows);
  }

  void OutputFile::eventsEnded(unsigned stream, std::span<OrdinalSpan const> events) {
    guarded([&] {
      sorter_.ended(stream, events);
      if (clusters_.hasWork()) [[unlikely]]
        clusters_.work();
    });
  }

  void OutputFile::end(ProductAccess const& scope) {
    guarded([&] {
      if (storeOf(scope).branch == edm::InRun)
        return runs_.add(scope, std::exchange(lumisInRun_, 0));
      ++lumisInRun_;
      lumis_.add(scope, sorter_.takeRowCount());
    });
  }

  bool OutputFile::close(std::vector<StoredProcess> processes, std::vector<std::string> madeUpIds, bool lacksEvents) {
    guarded([&] {
      sorter_.finish();
      clusters_.work();
      if (nanoAOD_)
        closeNanoAOD(lacksEvents);
      else
        closeEventFile(std::move(processes), std::move(madeUpIds), lacksEvents);
    });
    return !hasFailed_;
  }

  std::optional<SideTable> OutputFile::origins(bool lacksEvents) const {
    if (!options_.scopes.inputTables)
      return std::nullopt;
    Origins all = options_.scopes.inputTables->origins();
    if (lacksEvents || wasJobCutShort())
      all.push_back(Origin::gap());
    if (options_.skim)
      for (Origin& origin : all)
        origin.skims.push_back(*options_.skim);
    return tableOf(all);
  }

  void OutputFile::closeEventFile(std::vector<StoredProcess> processes,
                                  std::vector<std::string> madeUpIds,
                                  bool lacksEvents) {
    FileDescription description;
    description.compressionAlgorithm = options_.compression.algorithm;
    description.compressionLevel = options_.compression.level;
    description.processes = std::move(processes);
    description.madeUpIds = std::move(madeUpIds);
    description.menus = allMenus();
    description.columns = events_.describedColumns();
    description.isIncomplete = wasJobCutShort();
    description.products = events_.products();
    std::vector<SideTable> tables;
    tables.push_back(lumis_.finish(lacksEvents, description));
    tables.push_back(runs_.finish(lacksEvents, description));
    tables.push_back(description.toTable());
    if (auto table = origins(lacksEvents))
      tables.push_back(std::move(*table));
    static_cast<FileWriter&>(*writer_).close(tables);
  }

  void OutputFile::closeNanoAOD(bool lacksEvents) {
    // Other programs see only the trees, and `hadd` would lose the mark of an incomplete file among the others.
    bool const isIncomplete = wasJobCutShort();
    std::vector<SideTree> trees;
    for (ScopeTableWriter const* const scopes : {&lumis_, &runs_})
      trees.push_back(nanoAODTreeOf(scopes->finishFlat(lacksEvents || isIncomplete), options_.scopes.fileName));
    trees.push_back(nanoAODTreeOf(checksumsOf(trees.back())));
    trees.push_back(nanoAODTreeOf(realData_.toTable()));
    if (auto table = origins(lacksEvents))
      trees.push_back(nanoAODTreeOf(std::move(*table)));
    static_cast<TreeWriter&>(*writer_).close(trees, isIncomplete);
  }

}  // namespace septum::internal
