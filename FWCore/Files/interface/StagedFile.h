#pragma once

#include <string>

#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/FileClaim.h"

namespace septum::internal {

  /// An output that is written under a temporary name beside its final one. Unless it is committed, it is removed and
  /// an older file of the final name stays as it was.
  class StagedFile {
  public:
    /// Throws FileOpenError if no file of that name could be made.
    explicit StagedFile(std::string const& fileName);
    StagedFile(StagedFile const&) = delete;
    StagedFile& operator=(StagedFile const&) = delete;
    ~StagedFile();

    std::string const& directory() const { return directory_; }
    /// Where in `directory()` to write. It holds no character that a library might interpret.
    std::string const& temporaryName() const { return temporaryName_; }
    std::string temporaryPath() const { return directory_ + '/' + temporaryName_; }

    /// Syncs the closed file and gives it its final name. Throws FileWriteError.
    void commit();
    /// The same for a result of the events. That of a job which was cut short gets a name that says so, and that no
    /// file has yet.
    void commitResult();

    edm::Exception error(edm::errors::Code code, std::string const& cause) const;

  private:
    std::string name_;
    FileClaim claim_;
    std::string finalPath_;  // empty if the output is to be discarded
    std::string directory_;
    std::string temporaryName_;
  };

}  // namespace septum::internal
