#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "FWCore/EventFormat/interface/RealDataMarks.h"
#include "FWCore/Files/interface/StagedFile.h"
#include "FWCore/Output/plugins/ClusterQueue.h"
#include "FWCore/Output/plugins/EventSorter.h"
#include "FWCore/Output/plugins/NanoAODEvents.h"
#include "FWCore/Output/plugins/ScopeTableWriter.h"
#include "FWCore/Output/plugins/TableContent.h"

namespace septum::internal {

  /// An event file, or NanoAOD, that is being written. Until `close`, any thread may call it.
  class OutputFile {
  public:
    struct Options {
      Compression compression;
      /// With neither, a reader judges by the ids whether events are real.
      bool hasEventDetails, mayHaveRealData;
      std::set<std::string> sometimesAbsent;
      std::size_t streams;
      ScopeTableWriter::Options scopes;
      /// Null for an event file.
      NanoAODNames const* nanoAOD;
      /// Null unless some may be kept.
      InputColumns const* inputColumns;
      /// As in Origin. None if the job only joins files.
      std::optional<std::uint64_t> skim;
    };

    /// An event file is Parquet if the name ends so. Throws FileOpenError.
    OutputFile(StagedFile const& staged, std::string const& name, KeptProducts const& kept, Options const& options);

    /// None for an event file.
    Branches branches() const { return nanoAOD_ ? nanoAOD_->branches() : Branches(); }

    void write(edm::Event const& event);
    // As in OrderedOutput.
    void lumiAnnounced(std::uint64_t firstEvent) { sorter_.lumiAnnounced(firstEvent); }
    void eventsEnded(unsigned stream, std::span<OrdinalSpan const> events);
    bool isFull() const { return sorter_.isFull(); }

    /// For each lumi and run in turn.
    void end(ProductAccess const& scope);

    /// Returns whether the file is whole. If not, an earlier call has thrown. It `lacksEvents` if some that were
    /// read and selected have been kept from it.
    bool close(std::vector<StoredProcess> processes, std::vector<std::string> madeUpIds, bool lacksEvents);

  private:
    /// Any failure spoils the file, even one that the job's options pass over.
    template <class Action>
    void guarded(Action&& action);
    void closeEventFile(std::vector<StoredProcess> processes, std::vector<std::string> madeUpIds, bool lacksEvents);
    void closeNanoAOD(bool lacksEvents);
    /// None if the source reads no files.
    std::optional<SideTable> origins(bool lacksEvents) const;
    void deliver(Rows& rows);

    StagedFile const& staged_;
    Options const options_;
    TableContent const events_;
    std::optional<NanoAODEvents> nanoAOD_;
    RealDataMarks realData_;
    /// A TreeWriter for NanoAOD, and otherwise a FileWriter.
    std::unique_ptr<ClusterWriter> writer_;
    ClusterQueue clusters_;
    EventSorter sorter_;
    std::atomic<bool> hasFailed_ = false;

    ScopeTableWriter lumis_, runs_;
    std::uint64_t lumisInRun_ = 0;
  };

}  // namespace septum::internal
