#include "FWCore/Input/src/InputFile.h"

#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <stdexcept>
#include <system_error>

#include "FWCore/PluginManager/src/Registry.h"
#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/src/FileClaim.h"
#include "FWCore/Utilities/src/Names.h"

namespace septum::internal {

  namespace {
    edm::Exception openError(std::string const& path, std::string const& cause) {
      return edm::Exception(edm::errors::FileOpenError) << "Cannot open the input file '" << path << "': " << cause;
    }

    /// The plugin that reads the file.
    std::string formatOf(std::string const& path) {
      auto const close = [](std::FILE* file) { std::fclose(file); };
      std::unique_ptr<std::FILE, decltype(close)> const file{std::fopen(path.c_str(), "rbe")};
      if (!file) {
        throw std::system_error(errno, std::generic_category());
      }
      std::string magic(4, '\0');
      if (std::fread(magic.data(), 1, magic.size(), file.get()) == 0) {
        throw std::runtime_error("it is empty");
      }
      if (magic != "root" && magic != "PAR1") {
        throw std::runtime_error("it is neither a ROOT nor a Parquet file");
      }
      return magic == "root" ? "ROOT" : "Parquet";
    }

    FileFormat const& loadFormat(std::string const& name) {
      try {
        return *static_cast<FileFormat const*>(findPlugin(fileReaderCategory, name).maker);
      } catch (cms::Exception const& error) {
        throw std::runtime_error(
            "it is a " + name + " file, and that reader is not available." +
            (name == "ROOT" ? " Bundles and builds made without ROOT read only Parquet.\n" : "\n") + error.message());
      }
    }

    std::string nearestColumns(std::string const& column, std::vector<std::string> names) {
      constexpr std::size_t mostSuggested = 4;
      constexpr std::size_t mostListed = 20;
      std::vector<std::string> nearest;
      while (nearest.size() < mostSuggested) {
        auto const name = nearestName(column, names);
        if (name.empty()) {
          break;
        }
        std::erase(names, name);
        nearest.push_back(name);
      }
      return nearest.empty() ? "Its columns are: " + join(names, ", ", mostListed)
                             : "The nearest are: " + join(nearest);
    }
  }  // namespace

  std::string localPath(std::string const& fileName) {
    auto path = withoutFileScheme(fileName);
    if (path.find("://") != std::string::npos) {
      throw openError(fileName,
                      "URLs are not supported. Copy the file to this machine (xrdcp, curl) and name the copy.");
    }
    if (fileName.starts_with("/store/")) {
      throw openError(fileName,
                      "CMS logical file names are not supported. Copy the file to this machine (xrdcp) and name the "
                      "copy; if /store is a local directory, put 'file:' in front.");
    }
    return path;
  }

  void requireFile(std::string const& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) {
      throw openError(path, std::generic_category().message(errno));
    }
    if (!S_ISREG(status.st_mode)) {
      throw openError(path, S_ISDIR(status.st_mode) ? "it is a directory" : "it is not a regular file");
    }
  }

  ColumnCursor::ColumnCursor(FileReader& file, std::string path, std::string name, ColumnType type)
      : file_(&file), path_(std::move(path)), name_(std::move(name)), block_(type) {}

  void ColumnCursor::read(std::uint64_t first, std::size_t count, Column& target) {
    for (auto const end = first + count; first != end;) {
      if (first >= blockStart_ + block_.entries()) {
        loadBlock(first);
      }
      auto const taken = std::min(end, blockStart_ + block_.entries()) - first;
      target.append(block_, first - blockStart_, taken);
      first += taken;
    }
  }

  void ColumnCursor::loadBlock(std::uint64_t entry) {
    block_.clear();
    try {
      if (!reader_) {
        reader_ = file_->openColumn(name_);
      }
      blockStart_ = reader_->readBlock(entry, block_);
      if (entry < blockStart_ || entry >= blockStart_ + block_.entries()) {
        throw std::runtime_error("the column ends early");
      }
    } catch (std::exception const& error) {
      block_.clear();
      throw edm::Exception(edm::errors::FileReadError) << "Cannot read the column '" << name_ << "' of '" << path_
                                                       << "' from entry " << entry << ": " << error.what();
    }
  }

  InputFile::InputFile(std::string path, std::string const& treeName) : path_(std::move(path)) {
    requireFile(path_);
    try {
      reader_ = loadFormat(formatOf(path_)).open(path_, treeName);
      entries_ = reader_->entries();
    } catch (std::exception const& error) {
      throw openError(path_, error.what());
    }
  }

  ColumnDescription InputFile::describe(std::string const& column) const {
    if (auto description = find(column)) {
      return *description;
    }
    throw edm::Exception(edm::errors::ProductNotFound) << "The file '" << path_ << "' has no column '" << column
                                                       << "'. " << nearestColumns(column, reader_->columnNames());
  }

  ColumnCursor InputFile::open(std::string const& column, ColumnType wanted) {
    auto const stored = describe(column).type;
    if (!stored || stored->isList != wanted.isList || !widens(stored->element, wanted.element)) {
      refuse(column, wanted.name());
    }
    return {*reader_, path_, column, *stored};
  }

  void InputFile::refuse(std::string const& column, std::string const& wantedType) const {
    auto const [storedType, type] = describe(column);
    throw edm::Exception(edm::errors::ProductNotFound)
        << "The column '" << column << "' of '" << path_ << "' cannot be read as " << wantedType << ": "
        << (type ? "it holds " + type->name() + ". Consume it as that, or with a wider number type."
                 : "its type, " + storedType + ", is not supported. Only numbers, bools and lists of them are.");
  }

}  // namespace septum::internal
