#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "FWCore/Input/src/Column.h"

// What a file format supplies. Readers report failure by any std::exception, giving only the cause: InputFile adds
// the exit code, file, column and entry.
namespace septum::internal {

  inline constexpr std::size_t entriesPerChunk = 4096;

  class ColumnReader {
  public:
    virtual ~ColumnReader() = default;

    /// Fills the empty `block` with consecutive entries that include `entry`, as many as suit the format (a basket, a
    /// record batch), and returns the number of the first. Each call asks for an entry past the previous block.
    virtual std::uint64_t readBlock(std::uint64_t entry, Column& block) = 0;
  };

  struct ColumnDescription {
    std::string storedType;          // in the format's own words
    std::optional<ColumnType> type;  // none unless it holds numbers or lists of numbers
  };

  class FileReader {
  public:
    virtual ~FileReader() = default;

    virtual std::uint64_t entries() const = 0;
    virtual std::vector<std::string> columnNames() const = 0;

    /// None if there is no such column.
    virtual std::optional<ColumnDescription> describe(std::string const& column) const = 0;

    /// For a column whose description has a type. The result does not outlive this reader.
    virtual std::unique_ptr<ColumnReader> openColumn(std::string const& column) = 0;
  };

  /// The maker of a plugin in `fileReaderCategory`.
  struct FileFormat {
    /// An empty `treeName` leaves the choice to the reader.
    std::unique_ptr<FileReader> (*open)(std::string const& path, std::string const& treeName);
  };

  inline constexpr char const* fileReaderCategory = "File Reader";

}  // namespace septum::internal
