#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace septum::internal {

  /// Takes `file:` or `file://` off the front.
  std::string withoutFileScheme(std::string const& fileName);

  /// Records, while it lives, that the job reads or writes a file. This is the one check that a job writes to nothing
  /// that it reads, and to nothing twice.
  class FileClaim {
  public:
    enum class Use : std::uint8_t { Input, Output };
    using Identity = std::pair<std::uint64_t, std::uint64_t>;  // device and inode: one file has many names

    /// Throws a Configuration error if the file is claimed for the other use, or for another output.
    FileClaim(std::string const& path, Use use);
    FileClaim(FileClaim const&) = delete;
    FileClaim& operator=(FileClaim const&) = delete;
    ~FileClaim();

    /// Throws if the file has since been claimed for the other use. A report is written by a refused job too.
    void confirm() const;

  private:
    std::string name_;
    Use use_;
    std::optional<Identity> identity_;  // none unless a regular file is there
    std::string place_;                 // of an output, which may not exist yet
  };

  /// Claims inputs for as long as the process runs: all of them, even if it throws for one.
  void claimInputs(std::vector<std::string> const& paths);

}  // namespace septum::internal
