#pragma once

#include <iosfwd>
#include <string>

namespace edm {

  /// A file that is looked for in the folders of `CMSSW_SEARCH_PATH`.
  class FileInPath {
  public:
    FileInPath() = default;
    /// Throws `FileInPathError` if no folder has it.
    explicit FileInPath(std::string relativePath);
    explicit FileInPath(char const* relativePath) : FileInPath(std::string(relativePath)) {}

    std::string const& relativePath() const& { return relativePath_; }
    std::string const& fullPath() const& { return fullPath_; }
    // Copies, since code keeps a reference to `getParameter<FileInPath>(name).fullPath()`.
    std::string relativePath() const&& { return relativePath_; }
    std::string fullPath() const&& { return fullPath_; }
    bool operator==(FileInPath const&) const = default;

  private:
    std::string relativePath_, fullPath_;
  };

  std::ostream& operator<<(std::ostream& out, FileInPath const& file);

}  // namespace edm
