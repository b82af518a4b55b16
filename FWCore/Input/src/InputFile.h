#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "FWCore/Input/src/FileReader.h"

namespace septum::internal {

  /// The path that an entry of `fileNames` stands for. Throws FileOpenError if it names no local file.
  std::string localPath(std::string const& fileName);

  /// Throws FileOpenError unless a regular file is there.
  void requireFile(std::string const& path);

  /// Reads one column of an InputFile from front to back, in pieces of any size.
  class ColumnCursor {
  public:
    /// Appends `count` entries, from `first` on, to `target`. Throws FileReadError.
    void read(std::uint64_t first, std::size_t count, Column& target);

    ColumnType type() const { return block_.type(); }

  private:
    friend class InputFile;
    ColumnCursor(FileReader& file, std::string path, std::string name, ColumnType type);
    void loadBlock(std::uint64_t entry);

    FileReader* file_;
    std::string path_;
    std::string name_;
    std::unique_ptr<ColumnReader> reader_;
    Column block_;
    std::uint64_t blockStart_ = 0;
  };

  /// An open file of any format. The reader is chosen by the file's first bytes and only then loaded.
  class InputFile {
  public:
    /// Throws FileOpenError.
    InputFile(std::string path, std::string const& treeName);

    std::string const& path() const { return path_; }
    std::uint64_t entries() const { return entries_; }
    std::optional<ColumnDescription> find(std::string const& column) const { return reader_->describe(column); }

    /// Throws ProductNotFound unless the column exists and can be read as `wanted` without loss.
    ColumnCursor open(std::string const& column, ColumnType wanted);

    /// Throws the ProductNotFound that says what the file has instead of this column and type.
    [[noreturn]] void refuse(std::string const& column, std::string const& wantedType) const;

  private:
    ColumnDescription describe(std::string const& column) const;

    std::string path_;
    std::unique_ptr<FileReader> reader_;
    std::uint64_t entries_ = 0;
  };

}  // namespace septum::internal
