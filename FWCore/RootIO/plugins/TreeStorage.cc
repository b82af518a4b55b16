#include "FWCore/RootIO/plugins/TreeStorage.h"

#include <TBranch.h>
#include <TDirectory.h>

#include <filesystem>
#include <stdexcept>

#include "FWCore/Columns/interface/FileNames.h"
#include "FWCore/Utilities/interface/FileClaim.h"

namespace septum::internal {

  std::string TreeStorage::otherPathOf(TBranch const& branch) const {
    namespace fs = std::filesystem;
    std::string const name = withoutFileScheme(branch.GetFileName());
    if (name.empty() || isUrl(name))
      return name;
    // The name is the writer's, and the files may have been moved together since.
    auto const folder = file.path().substr(0, file.path().rfind('/') + 1);
    auto const asWritten = name.starts_with('/') ? name : folder + name;
    auto const beside = folder + fs::path(name).filename().string();
    std::error_code ignored;
    return !fs::exists(asWritten, ignored) && fs::exists(beside, ignored) ? beside : asWritten;
  }

  RootFile& TreeStorage::fileOf(TBranch const& branch) {
    auto const path = otherPathOf(branch);
    if (path.empty())
      return file;
    std::scoped_lock const lock{otherFilesMutex_};
    auto& other = otherFiles_[path];
    if (!other)
      try {
        TDirectory::TContext const keepCurrentDirectory;
        other = std::make_unique<RootFile>(path);
      } catch (std::exception const& error) {
        bool const isThere = isUrl(path) || std::filesystem::exists(path);
        throw std::runtime_error("its values are kept in '" + path + "', which " +
                                 (isThere ? std::string("cannot be opened: ") + error.what() : "is missing"));
      }
    return *other;
  }

}  // namespace septum::internal
