#pragma once

#include <cstdint>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "FWCore/Framework/src/Seekable.h"
#include "FWCore/Input/src/FileScan.h"
#include "FWCore/Utilities/src/FileClaim.h"

namespace septum::internal {

  /// Steps through the selected events of a list of files.
  class EventReader {
  public:
    struct Options {
      std::vector<std::string> fileNames;
      std::string treeName;
      std::uint64_t skipEvents = 0;
      bool skipBadFiles = false;
      EventSelection selection;
      /// Called with each file in turn as it is opened, those without events too. If it throws, the file is bad.
      std::function<void(InputFile&)> inspect = {};
      /// For any thread. False if that would find nothing wrong with the file.
      std::function<bool(InputFile const&)> mayFailInspection = {};
      /// Called after `inspect`, unless the file is bad.
      std::function<void(InputFile&, std::shared_ptr<FileVisit> const&)> onNewFile = {};
    };

    /// Opens the first file that has events.
    explicit EventReader(Options options);

    /// The open file; null once none is left. If no file has events, the first, which still has columns.
    InputFile* file() const { return (scan_ ? scan_->file() : emptyFile_).get(); }
    /// With patterns expanded.
    std::vector<std::string> const& paths() const { return paths_; }

    /// Before the first event, asks for a column. Returns its position in every chunk.
    std::size_t request(ColumnRequest const& request);

    /// Moves to the next event; false at the end.
    bool next() {
      if (nextRow_ == endRow_ && !nextChunk()) [[unlikely]]
        return false;
      row_ = *nextRow_++;
      return true;
    }

    /// Those of the current event. The chunk lasts beyond the next event only if the caller adds itself to its
    /// holders.
    Chunk& chunk() const { return *chunk_; }
    std::uint32_t row() const { return row_; }
    void release(Chunk& chunk) { pool_.release(chunk); }

    /// As in Seekable.
    SourceIndex makeIndex(std::uint64_t enough);
    void seek(SourceIndex const& index, std::uint64_t events);

  private:
    struct Count {
      std::uint64_t entries = 0, selected = 0;
    };

    /// For any thread. None if the file must be opened in its turn, as to report what is wrong with it.
    /// A count that `isCheckedLater` may be taken from what the file states, without opening it.
    std::optional<Count> countAlone(std::string const& path, bool isCheckedLater) const;
    bool nextChunk();
    void leaveChunk();
    void openNextFile();
    /// Leaves no scan if the file has no events, or is bad and may be skipped.
    void open(std::size_t position);
    void requireAsIndexed(std::size_t position, std::uint64_t entries) const;
    void estimateEvents() const;

    Options options_;
    std::vector<std::string> paths_;
    std::list<FileClaim> claims_;
    std::vector<ColumnRequest> requests_;
    std::map<ColumnRequest, std::size_t> positions_;
    EventNumbering::Columns idColumns_{}, firstIdColumns_{};
    /// After a seek, the entries and the selected events of each file.
    std::vector<std::uint64_t> notes_;

    std::size_t nextPath_ = 0;
    std::uint64_t entriesSoFar_ = 0, toSkip_;
    /// How many events lie before the next chunk, not counting `skipEvents`.
    std::uint64_t given_ = 0;
    ChunkPool pool_;
    std::unique_ptr<FileScan> scan_;
    std::shared_ptr<InputFile> emptyFile_;
    /// During a seek within the open file.
    std::shared_ptr<InputFile> stillOpen_;
    Chunk* chunk_ = nullptr;
    std::uint32_t const *nextRow_ = nullptr, *endRow_ = nullptr;
    std::uint32_t row_ = 0;
  };

}  // namespace septum::internal
