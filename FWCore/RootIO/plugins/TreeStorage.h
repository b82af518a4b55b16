#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "FWCore/RootIO/plugins/Readers.h"
#include "FWCore/RootIO/plugins/SharedBlocks.h"

class TBranch;

namespace septum::internal {

  /// What the readers of one tree's columns share.
  class TreeStorage {
  public:
    explicit TreeStorage(RootFile& treesFile) : file(treesFile) {}

    /// Where a branch that TBranch::SetFile has sent to another file has its baskets; empty for any other.
    std::string otherPathOf(TBranch const& branch) const;
    /// The file with the branch's baskets, which is opened if need be. For any thread.
    RootFile& fileOf(TBranch const& branch);

    RootFile& file;
    /// For a basket of a counter, the sums of its values before each entry and after the last.
    SharedBlocks<std::pair<TBranch const*, int>, Buffer<std::int64_t>> counterBaskets;

  private:
    std::mutex otherFilesMutex_;
    std::map<std::string, std::unique_ptr<RootFile>> otherFiles_;
  };

}  // namespace septum::internal
