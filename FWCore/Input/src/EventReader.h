#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "FWCore/Input/src/EventNumbering.h"
#include "FWCore/Input/src/EventSelection.h"
#include "FWCore/Input/src/InputFile.h"
#include "FWCore/Utilities/src/FileClaim.h"

namespace septum::internal {

  /// The requested columns for up to `entriesPerChunk` consecutive entries of one file.
  using Chunk = std::vector<Column>;

  /// Steps through the selected events of a list of files.
  class EventReader {
  public:
    struct Options {
      std::vector<std::string> fileNames;
      std::string treeName;
      std::uint64_t skipEvents = 0;
      bool skipBadFiles = false;
      EventSelection selection;
    };

    /// Opens the first file that has events.
    explicit EventReader(Options options);

    /// The open file; null once none is left.
    InputFile const* file() const { return current_ ? &current_->file : nullptr; }

    /// Before the first event, asks for a column. Returns its position in every chunk.
    std::size_t request(std::string const& column, ColumnType type);

    /// Moves to the next event; none at the end.
    std::optional<edm::EventID> next();

    /// The chunk of the current event. It is read on the first call, so never if none of its events is selected.
    std::shared_ptr<Chunk const> const& chunk();
    std::size_t row() const { return nextRow_ - 1; }

  private:
    struct Request {
      std::string column;
      ColumnType type;
      bool operator==(Request const&) const = default;
    };

    struct OpenFile {
      InputFile file;
      EventNumbering numbering = {};
      std::vector<ColumnCursor> cursors = {};  // one for each request
      std::uint64_t chunkStart = 0;
    };

    bool nextChunk();
    void openNextFile();

    Options options_;
    bool selectsAll_;
    std::vector<std::string> paths_;
    std::list<FileClaim> claims_;
    std::vector<Request> requests_;
    EventNumbering::Columns idColumns_{};

    std::size_t nextPath_ = 0;
    std::uint64_t entriesOfOpenedFiles_ = 0;
    std::unique_ptr<OpenFile> current_;
    std::vector<edm::EventID> ids_;  // of the current chunk
    std::size_t nextRow_ = 0;
    std::shared_ptr<Chunk const> chunk_;
  };

}  // namespace septum::internal
