#include "FWCore/Input/src/DuplicateFiles.h"

#include <sys/stat.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <map>
#include <set>

#include "FWCore/Columns/interface/FileNames.h"

namespace septum::internal {

  namespace {
    using Files = std::vector<std::string const*>;

    /// Narrows down files of one size, block by block, to those that are equal throughout.
    class ContentComparison {
    public:
      explicit ContentComparison(std::uint64_t size) : size_(size) {}

      /// Each group has two files or more, in the order of `files`.
      std::vector<Files> equalAmong(Files const& files) const {
        // Files that differ nearly always do so at an end: ROOT's start with a UUID, and Parquet's end with statistics.
        constexpr std::uint64_t glance = 1 << 12, largestBlock = 1 << 22, memory = 1 << 26;
        auto groups = split({files}, size_ - std::min(size_, glance), glance);
        for (std::uint64_t start = 0, size = glance; start < size_ && !groups.empty();) {
          groups = split(groups, start, size);
          start += size;
          size = std::clamp(memory / files.size(), glance, std::min(2 * size, largestBlock));
        }
        return groups;
      }

    private:
      std::vector<Files> split(std::vector<Files> const& groups, std::uint64_t start, std::uint64_t size) const {
        std::vector<Files> parts;
        for (Files const& group : groups) {
          std::map<std::string, Files> byContent;
          for (auto const* const path : group) {
            std::string block(std::min(size, size_ - start), '\0');
            // One that cannot be read is reported in its turn.
            if (std::ifstream(*path, std::ios::binary)
                    .seekg(std::streamoff(start))
                    .read(block.data(), std::ssize(block)))
              byContent[std::move(block)].push_back(path);
          }
          for (auto& [content, equal] : byContent)
            if (equal.size() > 1)
              parts.push_back(std::move(equal));
        }
        return parts;
      }

      std::uint64_t size_;
    };

    [[noreturn]] void refuseRepeat(std::string const& first, std::string const& second, char const* relation) {
      throw edm::Exception(edm::errors::Configuration)
          << "The input files '" << first << "' and '" << second << "' are " << relation
          << ", so their events would be counted twice. Take one out of fileNames or, if that is meant, set the "
          << "source's duplicateCheckMode to 'noDuplicateCheck'.";
    }
  }  // namespace

  std::vector<std::string> withoutDuplicateFiles(std::vector<std::string> const& paths,
                                                 std::function<bool(std::string const& path)> const& hasEvents) {
    if (paths.size() < 2)
      return paths;
    std::set<std::string const*> repeats;
    std::map<std::string, std::string const*> byIdentity;
    std::map<std::uint64_t, Files> bySize;
    for (auto const& path : paths) {
      struct stat status{};
      bool const isLocal = !isUrl(path);
      if (isLocal && (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)))
        continue;
      auto const [first, isNew] = byIdentity.emplace(
          isLocal ? std::to_string(status.st_dev) + ' ' + std::to_string(status.st_ino) : path, &path);
      if (isNew && isLocal)
        bySize[status.st_size].push_back(&path);
      else if (!isNew && hasEvents(path))
        refuseRepeat(*first->second, path, "the same file");
      else if (!isNew)
        repeats.insert(&path);
    }
    for (auto const& [size, files] : bySize)
      for (Files const& equal : files.size() > 1 ? ContentComparison(size).equalAmong(files) : std::vector<Files>{}) {
        if (hasEvents(*equal[0]))
          refuseRepeat(*equal[0], *equal[1], "copies of each other");
        repeats.insert(equal.begin() + 1, equal.end());
      }
    std::vector<std::string> kept;
    for (auto const& path : paths)
      if (!repeats.contains(&path))
        kept.push_back(path);
    return kept;
  }

}  // namespace septum::internal
