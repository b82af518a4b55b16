#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "FWCore/Engine/interface/SeekableSource.h"
#include "FWCore/Input/src/DataSetDefinition.h"
#include "FWCore/Input/src/FileScan.h"
#include "FWCore/Utilities/interface/FileClaim.h"

namespace septum::internal {

  /// Steps through the selected events of a list of files.
  class EventReader {
  public:
    struct Options {
      std::vector<std::string> fileNames;
      std::string treeName;
      std::uint64_t skipEvents = 0;
      bool skipBadFiles = false;
      bool refusesDuplicateFiles = false;
      /// It does not apply to a data set of simulation.
      EventSelection selection;
      /// In place of `fileNames`, which otherwise count as data set 0.
      std::vector<DataSetDefinition> dataSets = {};
      /// Called with each file in turn as it is opened, those without events too. If it throws, the file is bad.
      std::function<void(InputFile&, unsigned dataSet)> inspect = {};
      /// For any thread. False if that would find nothing wrong with the file.
      std::function<bool(InputFile const&)> mayFailInspection = {};
      /// Called after `inspect`, unless the file is bad.
      std::function<void(InputFile&, std::shared_ptr<FileVisit> const&)> onNewFile = {};
      /// For any thread. The parts of the ids that a file holds, but that the job which wrote it has made up.
      std::function<IdParts(InputFile const&)> storedMadeUpIds = {};
      /// Called for each file with events, with the parts of its ids that are made up, by this job or an earlier one.
      std::function<void(IdParts const&)> onMadeUpIds = {};
    };

    /// Opens the first file that has events.
    explicit EventReader(Options options);
    ~EventReader();

    /// The open file; null once none is left. If no file has events, the first, which still has columns.
    InputFile* file() const { return (scan_ ? scan_->file() : emptyFile_).get(); }
    /// With patterns expanded.
    std::vector<std::string> const& paths() const { return paths_; }

    /// Where a data set begins among those; their end, for one more than there are.
    std::size_t firstPathOf(unsigned dataSet) const { return firstPaths_[dataSet]; }
    unsigned dataSetOf(std::size_t position) const;
    /// That of the current event.
    unsigned dataSet() const { return dataSet_; }

    /// Before the first event, asks for a column. Returns its position in every chunk.
    std::size_t request(ColumnRequest const& request);

    /// Nothing is read ahead beyond so many events, though `next` still gives them.
    void expectAtMost(std::uint64_t events) { mostEvents_ = events; }

    /// Moves to the next event; false at the end. While it waits for a chunk, this thread decodes.
    bool next() {
      if (++row_ < endOfSelected_) [[likely]]
        return true;
      return findSelected();
    }

    /// Passes so many further rows of the current chunk, the last of which must be selected and becomes the current
    /// event.
    void skip(std::size_t rows) { row_ += rows; }

    /// That of the current event. Any thread may keep it, also beyond the reader's life.
    std::shared_ptr<Chunk const> const& chunk() const { return chunk_; }
    /// The current event's row in its chunk.
    std::size_t position() const { return row_; }
    edm::RunNumber_t run() const { return chunk_->runs[row_]; }
    edm::LuminosityBlockNumber_t lumi() const { return chunk_->lumis[row_]; }

    /// Opens a file out of its turn, and throws if its ids or the requested columns would not do.
    std::shared_ptr<InputFile> tryFile(std::size_t position) const;
    /// Reads all the file's ids again, if a selection applies to it.
    std::uint64_t countSelected(FileVisit const& visit) const;

    /// As in SeekableSource.
    SourceIndex makeIndex(std::uint64_t enough);
    void seek(SourceIndex const& index, std::uint64_t events);

  private:
    struct Count {
      std::uint64_t entries = 0, selected = 0;
    };

    /// For any thread. None if the file must be opened in its turn, as to report what is wrong with it.
    /// A count that `isCheckedLater` may be taken from what the file states, without opening it.
    std::optional<Count> countAlone(std::size_t position, bool isCheckedLater) const;
    /// False for a file that does not open, which is dealt with in its turn.
    bool hasEvents(std::string const& path) const;
    std::vector<std::string> claimFiles(std::vector<std::string> const& fileNames);
    EventSelection const& selectionAt(std::size_t position) const;
    /// With its weights, in a job with data sets.
    std::shared_ptr<InputFile> openAt(std::size_t position) const;
    /// Each data set has its ids to itself.
    void enterDataSetOf(std::size_t position);
    bool findSelected();
    bool nextChunk();
    void leaveChunk();
    void closeFile();
    void openNextFile();
    /// Leaves no scan if the file has no events, or is bad and may be skipped.
    void open(std::size_t position);
    void requireAsIndexed(std::size_t position, std::uint64_t entries) const;
    /// For any thread. The parts of a file's ids that are made up. Throws if the selection would be applied to one.
    IdParts checkMadeUpIds(FileScan const& scan, std::size_t position) const;
    void reportUnselected(std::size_t position);
    void estimateEvents() const;

    Options options_;
    std::vector<std::string> paths_;
    std::vector<std::size_t> firstPaths_{0};
    std::list<FileClaim> claims_;
    std::vector<ColumnRequest> requests_;
    EventNumbering::Columns idColumns_{}, firstIdColumns_{};
    /// After a seek, the entries and the selected events of each file.
    std::vector<std::uint64_t> notes_;
    /// Positions of the files that have been reported as left out.
    std::set<std::size_t> unselected_;

    std::size_t nextPath_ = 0;
    unsigned dataSet_ = 0;
    std::uint64_t entriesSoFar_ = 0, entriesBeforeDataSet_ = 0, toSkip_;
    /// How many events lie before the next chunk, not counting `skipEvents`.
    std::uint64_t given_ = 0;
    std::uint64_t mostEvents_ = ~std::uint64_t{};
    ChunkPool pool_;
    ReadingPace pace_;
    std::unique_ptr<FileScan> scan_;
    std::shared_ptr<InputFile> emptyFile_;
    /// During a seek within the open file.
    std::shared_ptr<InputFile> stillOpen_;
    std::shared_ptr<Chunk const> chunk_;
    /// The rows between these two are known to be selected.
    std::size_t row_ = 0, endOfSelected_ = 0;
  };

}  // namespace septum::internal
