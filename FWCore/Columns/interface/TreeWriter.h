#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "FWCore/Columns/interface/FileWriter.h"

// What a format of flat trees supplies. Failures are reported as by a FileWriter.
namespace septum::internal {

  /// For each entry a number, or as many as its counter says.
  struct Branch {
    std::string name;
    /// Empty for the format's own.
    std::string title;
    Number type;
    /// The column with its numbers. If that has lists though the branch has no counter, each is a list of one.
    std::size_t leaf;
    /// The name of an earlier branch.
    std::string counter = {};
    /// Unless it is 0, there is an array of this length in place of each number.
    std::size_t arrayLength = 0;
    /// Whether it holds the lengths of the column's lists, in 32 bits, and not their numbers.
    bool isCounter = false;
  };
  using Branches = std::vector<Branch>;

  /// That of the branch `has_NAME`. By it, later jobs and `merge` tell that branch from a user's.
  inline std::string presenceTitle(std::string const& name) { return "False where " + name + " holds only a filler"; }

  /// A small tree beside the events.
  struct SideTree {
    std::string name;
    Branches branches;
    Rows rows;
  };

  class TreeWriter : public ClusterWriter {
  public:
    virtual void close(std::vector<SideTree> const& trees, bool isIncomplete) = 0;
  };

  /// The maker of a plugin in `treeWriterCategory`.
  struct TreeFormat {
    /// As in OutputFormat.
    std::unique_ptr<TreeWriter> (*create)(std::string const& directory,
                                          std::string const& name,
                                          Branches const& events,
                                          Compression const& compression);
  };

  inline constexpr char const* treeWriterCategory = "Tree Writer";

}  // namespace septum::internal
