#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tuple>

namespace septum::internal {

  /// Takes `file:` or `file://` off the front.
  std::string withoutFileScheme(std::string const& fileName);

  /// Records, while it lives, that the job reads or will replace a file, so that no job replaces its own input.
  class FileClaim {
  public:
    enum class Use : std::uint8_t { Input, Output };
    using Key = std::tuple<std::uint64_t, std::uint64_t, Use>;  // device and inode: one file has many names

    /// Throws a Configuration error if the file is claimed for the other use.
    FileClaim(std::string const& path, Use use);
    FileClaim(FileClaim const&) = delete;
    FileClaim& operator=(FileClaim const&) = delete;
    ~FileClaim();

  private:
    std::optional<Key> key_;
  };

}  // namespace septum::internal
