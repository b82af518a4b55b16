#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "FWCore/Columns/interface/FileReader.h"

namespace septum::internal {

  struct ColumnRequest {
    std::string name;
    ColumnType type;
    /// Used in a file that has no column `name`.
    std::string otherName = {};
    /// Whether a file may lack it. All its entries are then null.
    bool isOptional = false;
    /// Whether a column that is a level shallower will do, with each entry as a list of one.
    bool takesListsOfOne = false;

    auto operator<=>(ColumnRequest const&) const = default;
  };

  /// Reads one column of an InputFile, in pieces of any size. Different cursors may be used by different threads.
  class ColumnCursor {
  public:
    /// Replaces the contents of `target`, which has the requested type. Throws FileReadError.
    void read(std::uint64_t first, std::size_t count, Column& target);

    /// Roughly the memory that all its entries take.
    std::uint64_t bytes() const { return bytes_; }

  private:
    friend class InputFile;
    ColumnCursor() = default;
    [[noreturn]] void fail(std::uint64_t entry, char const* cause) const;

    std::string path_, name_;
    ColumnType type_;
    std::uint64_t bytes_ = 0;
    std::unique_ptr<ColumnReader> reader_;
    /// Only if the stored type is another.
    std::optional<Column> stored_;
  };

  /// An open file of any format. The reader is chosen by the file's first bytes and only then loaded. Thread-safe.
  class InputFile {
  public:
    /// Throws FileOpenError.
    InputFile(std::string path, std::string const& treeName);

    /// As FileFormat::count.
    static std::optional<std::uint64_t> statedEntries(std::string const& path, std::string const& treeName);

    std::string const& path() const { return path_; }
    std::uint64_t entries() const { return entries_; }
    std::vector<std::string> columnNames() const;
    std::optional<ColumnDescription> find(std::string const& column) const;
    /// As FileReader::openSibling. Throws FileOpenError.
    std::unique_ptr<InputFile> sibling(std::string const& name) const;
    /// As FileReader::groupBoundary, for any entry.
    std::uint64_t groupBoundary(std::uint64_t entry) const;
    /// Which of the request's names applies to this file.
    std::string const& nameOf(ColumnRequest const& request) const;
    /// False if its metadata show that no entry of the column is null.
    bool mayHoldNulls(std::string const& column) const;
    /// For some columns, the `bool` column that is false where they are to be read as null. Before they are opened.
    void setPresenceFields(std::map<std::string, std::string> fields);
    /// Adds a column that `columnNames` leaves out: another name for `original` or, if that is empty, a 1 for every
    /// entry. Before it is looked for.
    void addColumn(std::string name, std::string original);
    /// Says that the file has no such column, and which are nearest.
    std::string explainMissing(std::string const& column) const;

    /// Throws ProductNotFound unless the column is optional or exists, and can be read as the wanted type without
    /// loss. The cursor must not outlive the file.
    ColumnCursor open(ColumnRequest const& request);

    /// As `open` and `read`, for a column that was not foreseen.
    void readOnDemand(ColumnRequest const& request, std::uint64_t first, std::size_t count, Column& target);

    /// Frees its descriptor and memory, once no cursor or sibling is left. Any later use opens it again.
    void close();
    /// Does nothing to a file that has never been closed.
    void closeAgain();

    /// Throws the ProductNotFound that says what the file has instead of this column and type.
    [[noreturn]] void refuse(std::string const& column, std::string const& wantedType) const;

  private:
    InputFile(std::unique_ptr<FileReader> reader, std::string path)
        : path_(std::move(path)), reader_(std::move(reader)), entries_(reader_->entries()) {}

    /// Under the lock.
    FileReader& reader() const;
    ColumnDescription describe(std::string const& column) const;

    std::string path_, treeName_;
    mutable std::unique_ptr<FileReader> reader_;
    std::uint64_t entries_ = 0;
    bool wasClosed_ = false;
    mutable std::recursive_mutex mutex_;
    std::map<ColumnRequest, ColumnCursor> cursorsOnDemand_;
    std::map<std::string, std::string> presenceFields_;
    /// The original of each added column.
    std::map<std::string, std::string> added_;
    /// A legacy module may ask for a missing column in every event.
    mutable std::map<std::string, std::string> explanations_;
  };

}  // namespace septum::internal
