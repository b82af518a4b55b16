#include "FWCore/Columns/interface/InputFile.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "FWCore/Columns/interface/FileNames.h"
#include "FWCore/Columns/src/ColumnAdapters.h"
#include "FWCore/Files/interface/JobFiles.h"
#include "FWCore/PluginManager/interface/detail/Registry.h"
#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    /// While it lives, a crash on this thread is reported with the file's name.
    class Opening {
    public:
      explicit Opening(std::string const& path) : outer_(std::exchange(fileBeingOpened(), path.c_str())) {}
      Opening(Opening const&) = delete;
      Opening& operator=(Opening const&) = delete;
      ~Opening() { fileBeingOpened() = outer_; }

    private:
      char const* outer_;
    };

    /// The plugin that reads the file.
    std::string formatOf(std::string const& path) {
      if (isUrl(path)) {
        if (path.substr(0, path.find('?')).ends_with(".parquet"))
          throw std::runtime_error("URLs are supported only for ROOT files. Copy it to this machine and name the copy");
        return "ROOT";
      }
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

  void ColumnCursor::read(std::uint64_t first, std::size_t count, Column& target) try {
    target.clear();
    if (!stored_)
      return reader_->read(first, count, target);
    stored_->clear();
    reader_->read(first, count, *stored_);
    if (stored_->type().depth == type_.depth)
      target.widen(*stored_);
    else
      target.appendOptionals(*stored_);
  } catch (std::exception const& error) {
    // What was decoded before the failure tells where it lies.
    auto const done = (stored_ ? *stored_ : target).entries();
    fail(first + (done < count ? done : 0), error.what());
  }

  void ColumnCursor::fail(std::uint64_t entry, char const* cause) const {
    throw edm::Exception(edm::errors::FileReadError)
        << "Cannot read the column '" << name_ << "' of '" << path_ << "' from entry " << entry << ": " << cause;
  }

  InputFile::InputFile(std::string path, std::string const& treeName) : path_(std::move(path)), treeName_(treeName) {
    requireFile(path_);
    entries_ = reader().entries();
  }

  std::optional<std::uint64_t> InputFile::statedEntries(std::string const& path, std::string const& treeName) {
    Opening const opening(path);
    return loadFormat(formatOf(path)).count(path, treeName);
  }

  FileReader& InputFile::reader() const try {
    if (!reader_) {
      Opening const opening(path_);
      reader_ = loadFormat(formatOf(path_)).open(path_, treeName_);
    }
    return *reader_;
  } catch (std::exception const& error) {
    throw openError(path_, error.what());
  }

  void InputFile::close() {
    std::scoped_lock const lock{mutex_};
    cursorsOnDemand_.clear();
    reader_.reset();
    wasClosed_ = true;
  }

  void InputFile::closeAgain() {
    std::scoped_lock const lock{mutex_};
    if (wasClosed_)
      close();
  }

  std::unique_ptr<InputFile> InputFile::sibling(std::string const& name) const try {
    std::scoped_lock const lock{mutex_};
    Opening const opening(path_);
    auto table = reader().openSibling(name);
    return std::unique_ptr<InputFile>(table ? new InputFile(std::move(table), path_) : nullptr);
  } catch (std::exception const& error) {
    throw openError(path_, error.what());
  }

  std::vector<std::string> InputFile::columnNames() const {
    std::scoped_lock const lock{mutex_};
    return reader().columnNames();
  }

  std::optional<ColumnDescription> InputFile::find(std::string const& column) const {
    std::scoped_lock const lock{mutex_};
    auto const added = added_.find(column);
    if (added != added_.end() && added->second.empty())
      return ColumnDescription{"float", ColumnType{Number::Float}};
    return reader().describe(added != added_.end() ? added->second : column);
  }

  std::uint64_t InputFile::groupBoundary(std::uint64_t entry) const {
    std::scoped_lock const lock{mutex_};
    return entry < entries_ ? std::clamp(reader().groupBoundary(entry), entry, entries_) : entries_;
  }

  std::string const& InputFile::nameOf(ColumnRequest const& request) const {
    if (auto const added = added_.find(request.name); added != added_.end() && !added->second.empty())
      return added->second;
    bool const hasOtherName = !request.otherName.empty() && !find(request.name) && find(request.otherName);
    return hasOtherName ? request.otherName : request.name;
  }

  bool InputFile::mayHoldNulls(std::string const& column) const try {
    std::scoped_lock const lock{mutex_};
    auto const description = find(column);
    return description && description->type && (description->isOptional || reader().mayHoldNulls(column));
  } catch (std::runtime_error const& error) {
    throw openError(path_, error.what());
  }

  void InputFile::setPresenceFields(std::map<std::string, std::string> fields) {
    std::scoped_lock const lock{mutex_};
    presenceFields_ = std::move(fields);
  }

  void InputFile::addColumn(std::string name, std::string original) {
    std::scoped_lock const lock{mutex_};
    added_[std::move(name)] = std::move(original);
  }

  std::string InputFile::explainMissing(std::string const& column) const {
    std::scoped_lock const lock{mutex_};
    auto& text = explanations_[column];
    if (text.empty())
      text = "The file '" + path_ + "' has no column '" + column + "'. " + nearestColumns(column, columnNames());
    return text;
  }

  ColumnDescription InputFile::describe(std::string const& column) const {
    if (auto description = find(column))
      return *description;
    throw edm::Exception(edm::errors::ProductNotFound) << explainMissing(column);
  }

  ColumnCursor InputFile::open(ColumnRequest const& request) {
    std::scoped_lock const lock{mutex_};
    ColumnCursor cursor;
    cursor.path_ = path_;
    cursor.name_ = nameOf(request);
    cursor.type_ = request.type;
    if (request.isOptional)
      if (auto const found = find(cursor.name_); !found || found->hasNoValues()) {
        cursor.reader_ = readerOfNulls();
        return cursor;
      }
    auto const description = describe(cursor.name_);
    bool const makesLists =
        request.takesListsOfOne && description.type && description.type->depth + 1 == request.type.depth;
    if (!description.type || !description.type->widensTo(
                                 makesLists ? ColumnType{request.type.element, request.type.depth - 1} : request.type))
      refuse(cursor.name_, request.type.name());
    auto stored = *description.type;
    stored.depth += description.isOptional;
    try {
      bool const isOnes = added_.contains(cursor.name_);
      cursor.bytes_ = isOnes ? entries_ * sizeof(float) : reader().bytesOf(cursor.name_);
      cursor.reader_ = isOnes ? readerOfOnes() : reader().openColumn(cursor.name_);
      if (auto const presence = presenceFields_.find(cursor.name_); presence != presenceFields_.end())
        cursor.reader_ = withPresence(std::move(cursor.reader_), reader().openColumn(presence->second));
    } catch (std::exception const& error) {
      cursor.fail(0, error.what());
    }
    if (makesLists) {
      cursor.reader_ = withListsOfOne(std::move(cursor.reader_), stored, description.isOptional);
      ++stored.depth;
    }
    if (stored != request.type)
      cursor.stored_.emplace(stored);
    return cursor;
  }

  void InputFile::readOnDemand(ColumnRequest const& request, std::uint64_t first, std::size_t count, Column& target) {
    std::scoped_lock const lock{mutex_};
    auto cursor = cursorsOnDemand_.find(request);
    if (cursor == cursorsOnDemand_.end())
      cursor = cursorsOnDemand_.emplace(request, open(request)).first;
    cursor->second.read(first, count, target);
  }

  void InputFile::refuse(std::string const& column, std::string const& wantedType) const {
    auto const description = describe(column);
    edm::Exception error(edm::errors::ProductNotFound);
    error << "The column '" << column << "' of '" << path_ << "' cannot be read as " << wantedType << ": ";
    if (!description.type)
      throw error << "its type, " << description.storedType << ", is not supported.";
    bool const hasWiderType = !description.type->isText && sizeOf(description.type->element) < sizeof(double);
    throw error << "it holds " << description.type->name() << ". Consume it as that"
                << (hasWiderType ? ", or with a wider number type." : ".");
  }

}  // namespace septum::internal
