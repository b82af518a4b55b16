#include "FWCore/Input/src/EventReader.h"

#include <algorithm>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal {

  EventReader::EventReader(Options options)
      : options_(std::move(options)), selectsAll_(options_.selection.acceptsAll()) {
    for (auto const& fileName : options_.fileNames) {
      auto const& path = paths_.emplace_back(localPath(fileName));
      // A misspelt name should not wait for hours of processing to be found.
      if (!options_.skipBadFiles) {
        requireFile(path);
      }
      claims_.emplace_back(path, FileClaim::Use::Input);
    }
    openNextFile();
  }

  std::size_t EventReader::request(std::string const& column, ColumnType type) {
    Request const wanted{column, type};
    auto const position = std::find(requests_.begin(), requests_.end(), wanted) - requests_.begin();
    if (position == std::ssize(requests_)) {
      if (current_) {
        current_->cursors.push_back(current_->file.open(column, type));
      }
      requests_.push_back(wanted);
    }
    return position;
  }

  std::optional<edm::EventID> EventReader::next() {
    while (nextRow_ != ids_.size() || nextChunk()) {
      auto const id = ids_[nextRow_++];
      if (selectsAll_ || options_.selection.accepts(id)) {
        if (options_.skipEvents == 0) {
          return id;
        }
        --options_.skipEvents;
      }
    }
    return std::nullopt;
  }

  std::shared_ptr<Chunk const> const& EventReader::chunk() {
    if (!chunk_) {
      auto chunk = std::make_shared<Chunk>();
      for (std::size_t i = 0; i != requests_.size(); ++i) {
        current_->cursors[i].read(current_->chunkStart, ids_.size(), chunk->emplace_back(requests_[i].type));
      }
      chunk_ = std::move(chunk);
    }
    return chunk_;
  }

  bool EventReader::nextChunk() {
    auto finished = ids_.size();
    ids_.clear();
    nextRow_ = 0;
    chunk_.reset();
    for (; current_; finished = 0, openNextFile()) {
      auto& start = current_->chunkStart;
      auto const entries = current_->file.entries();
      start += finished;
      if (selectsAll_) {  // then every entry counts as skipped, and need not be read
        auto const skipped = std::min(options_.skipEvents, entries - start);
        start += skipped;
        options_.skipEvents -= skipped;
      }
      if (start != entries) {
        ids_ = current_->numbering.read(start, std::min(entriesPerChunk, entries - start));
        return true;
      }
    }
    return false;
  }

  void EventReader::openNextFile() {
    current_.reset();
    while (!current_ && nextPath_ != paths_.size()) {
      try {
        InputFile file{paths_[nextPath_++], options_.treeName};
        if (file.entries() != 0) {
          current_ = std::make_unique<OpenFile>(OpenFile{.file = std::move(file)});
        }
      } catch (edm::Exception const& error) {
        if (!options_.skipBadFiles) {
          throw;
        }
        edm::LogWarning("PoolSource") << error.message() << "\nIt is skipped, as skipBadFiles is set.";
      }
    }
    if (current_) {
      current_->numbering = {current_->file, entriesOfOpenedFiles_ + 1, idColumns_};
      entriesOfOpenedFiles_ += current_->file.entries();
      for (auto const& [column, type] : requests_) {
        current_->cursors.push_back(current_->file.open(column, type));
      }
    }
  }

}  // namespace septum::internal
