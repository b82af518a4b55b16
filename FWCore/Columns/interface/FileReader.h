#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "FWCore/Columns/interface/Column.h"

// What a file format supplies. Readers report failure by any std::exception, giving only the cause: InputFile adds
// the exit code, file, column and entry.
namespace septum::internal {

  /// Used by one thread at a time, while other threads use other readers, of this column too.
  class ColumnReader {
  public:
    virtual ~ColumnReader() = default;

    /// Appends entries to `target`, which has the stored type. Calls mostly, but not always, go forwards.
    virtual void read(std::uint64_t first, std::size_t count, Column& target) = 0;
  };

  /// For a format that decodes a block of entries at a time: a basket, say.
  class BlockReader : public ColumnReader {
  public:
    explicit BlockReader(ColumnType type) : block_(type) {}
    void read(std::uint64_t first, std::size_t count, Column& target) final;

  private:
    /// Fills the empty `block` with consecutive entries that include `entry`, and returns the number of the first.
    virtual std::uint64_t readBlock(std::uint64_t entry, Column& block) = 0;

    Column block_;
    std::uint64_t start_ = 0, end_ = 0;
  };

  /// What a file says of a column, for outputs that can say it too. Each is empty if the file does not.
  struct ColumnNotes {
    std::string title;
    /// The column that holds the lengths of its lists.
    std::string counter;

    /// Takes what it lacks from those of another file.
    void complete(ColumnNotes const& other) {
      if (title.empty())
        title = other.title;
      if (counter.empty())
        counter = other.counter;
    }
  };

  struct ColumnDescription {
    /// In the format's own words.
    std::string storedType;
    /// None if it cannot be read.
    std::optional<ColumnType> type = {};
    /// Whether its reader gives one more level than `type` has: a list of one value or, for a null, of none.
    bool isOptional = false;
    ColumnNotes notes = {};

    /// As in a Parquet file whose writer saw only nulls, and so no type.
    bool hasNoValues() const { return !type && storedType == "null"; }
  };

  /// No two of its methods are called at the same time.
  class FileReader {
  public:
    virtual ~FileReader() = default;

    virtual std::uint64_t entries() const = 0;
    /// A member of a record is `record.member`, however many lists lie between them.
    virtual std::vector<std::string> columnNames() const = 0;
    /// None if there is no such column.
    virtual std::optional<ColumnDescription> describe(std::string const& column) const = 0;
    /// A table beside the one called `Events`, such as `Runs`; null if there is none of that name.
    virtual std::unique_ptr<FileReader> openSibling(std::string const& /*name*/) { return nullptr; }

    /// The first entry from this one on that begins a row group or cluster, where any column can be entered without
    /// decoding what comes before; `entries()` if there is none. `entry` is less than that.
    virtual std::uint64_t groupBoundary(std::uint64_t /*entry*/) const { return entries(); }

    // These three are for a column whose description has a type.

    /// Whether the file's metadata leave room for a null entry that `isOptional` does not tell of.
    virtual bool mayHoldNulls(std::string const& /*column*/) const { return false; }
    /// Roughly the memory that all its entries take.
    virtual std::uint64_t bytesOf(std::string const& column) const = 0;
    /// The result does not outlive this reader.
    virtual std::unique_ptr<ColumnReader> openColumn(std::string const& column) = 0;
  };

  /// The maker of a plugin in `fileReaderCategory`.
  struct FileFormat {
    /// `path` may be a URL. An empty `treeName` leaves the choice to the reader.
    std::unique_ptr<FileReader> (*open)(std::string const& path, std::string const& treeName);
    /// The entries that `open` would find, at much less cost and with fewer checks. None if there is no such shortcut.
    std::optional<std::uint64_t> (*count)(std::string const& path, std::string const& treeName);
  };

  inline constexpr char const* fileReaderCategory = "File Reader";

}  // namespace septum::internal
