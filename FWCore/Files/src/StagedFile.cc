#include "FWCore/Files/interface/StagedFile.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cerrno>
#include <filesystem>
#include <random>
#include <system_error>

#include "FWCore/Files/interface/JobFiles.h"

namespace septum::internal {

  namespace {
    namespace fs = std::filesystem;

    std::string temporaryNameFor(std::string name) {
      constexpr std::size_t longestKept = 200;
      name.resize(std::min(name.size(), longestKept));
      std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.' && c != '-'; }, '_');
      // Random, since jobs on several machines may share a directory and a process id.
      return name + '.' + std::to_string(std::random_device{}()) + ".part";
    }

    /// As far as the file system and this user's rights allow.
    void passOnPermissions(std::string const& older, std::string const& newer) {
      struct stat status{};
      if (::stat(older.c_str(), &status) != 0) {
        return;
      }
      [[maybe_unused]] bool const keepsGroup = ::chown(newer.c_str(), static_cast<uid_t>(-1), status.st_gid) == 0;
      ::chmod(newer.c_str(), status.st_mode & ACCESSPERMS);
    }

    /// Returns 0 or the error number.
    int sync(std::string const& path) {
      int const descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
      if (descriptor < 0) {
        return errno;
      }
      int const result = ::fsync(descriptor) == 0 ? 0 : errno;
      ::close(descriptor);
      return result;
    }
  }  // namespace

  StagedFile::StagedFile(std::string const& fileName)
      : name_(withoutFileScheme(fileName)), claim_(name_, FileClaim::Use::Output) {
    try {
      if (name_.find("://") != std::string::npos) {
        throw std::runtime_error("URLs are not supported. Write to this machine and copy the file afterwards.");
      }
      if (name_ == "/dev/null") {
        directory_ = fs::temp_directory_path();
      } else {
        // Absolute, since a module may change the working directory; resolved, so that a link stays a link.
        auto const path = fs::weakly_canonical(fs::current_path() / name_);
        if (fs::exists(path) && !fs::is_regular_file(path)) {
          throw std::runtime_error(fs::is_directory(path) ? "it is a directory" : "it is not a regular file");
        }
        finalPath_ = path;
        directory_ = path.parent_path();
        if (::access(directory_.c_str(), W_OK) != 0 || (fs::exists(path) && ::access(path.c_str(), W_OK) != 0)) {
          throw std::system_error(errno, std::generic_category());
        }
      }
      temporaryName_ = temporaryNameFor(fs::path(name_).filename());
    } catch (std::exception const& cause) {
      throw error(edm::errors::FileOpenError, cause.what());
    }
  }

  StagedFile::~StagedFile() { ::unlink(temporaryPath().c_str()); }

  void StagedFile::commit() {
    if (finalPath_.empty()) {
      return;
    }
    claim_.confirm();
    int failure = sync(temporaryPath());
    passOnPermissions(finalPath_, temporaryPath());
    if (failure == 0 && ::rename(temporaryPath().c_str(), finalPath_.c_str()) != 0) {
      failure = errno;
    }
    if (failure != 0) {
      throw error(edm::errors::FileWriteError, std::generic_category().message(failure));
    }
    sync(directory_);  // not every file system can, and the file is whole either way
    noteFileWritten(name_);
  }

  void StagedFile::commitResult() {
    if (wasJobCutShort() && !finalPath_.empty()) {
      name_ = finalPath_ + ".incomplete";
      for (int number = 2; fs::exists(name_); ++number) {
        name_ = finalPath_ + ".incomplete-" + std::to_string(number);
      }
      finalPath_ = name_;
    }
    commit();
  }

  edm::Exception StagedFile::error(edm::errors::Code code, std::string const& cause) const {
    return edm::Exception(code) << "Cannot write the output file '" << name_ << "': " << cause;
  }

}  // namespace septum::internal
