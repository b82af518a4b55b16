#include "FWCore/Utilities/interface/FileClaim.h"

#include <sys/stat.h>

#include <filesystem>
#include <map>
#include <mutex>
#include <set>

#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal {

  namespace {
    using Identity = FileClaim::Identity;
    using Use = FileClaim::Use;

    struct Claims {
      std::mutex mutex;
      std::multiset<std::pair<Identity, Use>> held;
      std::set<std::string> outputPlaces;
      /// With their absolute paths.
      std::map<Identity, std::string> lastingInputs;
    };

    Claims& claims() {
      static auto* const all = new Claims;  // Never destroyed: a claim may be static too.
      return *all;
    }

    std::optional<Identity> identityOf(std::string const& path) {
      struct stat status{};
      if (::stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
        return std::nullopt;
      return Identity{status.st_dev, status.st_ino};
    }

    /// Empty for a device or a pipe, which any number of outputs may share.
    std::string placeOf(std::string const& path) {
      namespace fs = std::filesystem;
      std::error_code ignored;  // whoever opens the file says what is wrong with its name
      auto const place = fs::weakly_canonical(fs::absolute(path, ignored), ignored);
      return fs::exists(path, ignored) && !fs::is_regular_file(path, ignored) ? "" : place.string();
    }

    /// Under the lock.
    void requireOneUse(std::string const& name, Identity identity, Use use) {
      auto const lasting = claims().lastingInputs.find(identity);
      // The inode of a file that has been deleted may be another's by now.
      bool const isLastingInput = lasting != claims().lastingInputs.end() && identityOf(lasting->second) == identity;
      if (use == Use::Input ? claims().held.contains({identity, Use::Output})
                            : claims().held.contains({identity, Use::Input}) || isLastingInput)
        throw edm::Exception(edm::errors::Configuration)
            << "The file '" << name << "' is both an input and an output of this job. Give the output another name.";
    }
  }  // namespace

  std::string withoutFileScheme(std::string const& fileName) {
    for (std::string_view const scheme : {"file://", "file:"}) {
      if (fileName.starts_with(scheme)) {
        return fileName.substr(scheme.size());
      }
    }
    return fileName;
  }

  FileClaim::FileClaim(std::string const& path, Use use)
      : name_(path), use_(use), identity_(identityOf(path)), place_(use == Use::Output ? placeOf(path) : "") {
    std::scoped_lock const lock{claims().mutex};
    if (identity_)
      requireOneUse(name_, *identity_, use_);
    if (!place_.empty() && !claims().outputPlaces.insert(place_).second)
      throw edm::Exception(edm::errors::Configuration)
          << "Cannot write the output file '" << name_
          << "': the job has two outputs of this name, and one would replace the other";
    if (identity_)
      claims().held.emplace(*identity_, use_);
  }

  FileClaim::~FileClaim() {
    std::scoped_lock const lock{claims().mutex};
    claims().outputPlaces.erase(place_);
    if (identity_)
      claims().held.erase(claims().held.find({*identity_, use_}));
  }

  void FileClaim::confirm() const {
    std::scoped_lock const lock{claims().mutex};
    if (identity_)
      requireOneUse(name_, *identity_, use_);
  }

  void claimInputs(std::vector<std::string> const& paths) {
    std::scoped_lock const lock{claims().mutex};
    std::vector<std::pair<std::string const*, Identity>> found;
    for (auto const& path : paths)
      if (auto const identity = identityOf(path)) {
        claims().lastingInputs[*identity] = std::filesystem::absolute(path);
        found.emplace_back(&path, *identity);
      }
    for (auto const& [path, identity] : found)
      requireOneUse(*path, identity, Use::Input);
  }

}  // namespace septum::internal
