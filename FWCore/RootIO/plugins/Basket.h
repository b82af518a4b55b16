#pragma once

#include <cstdint>
#include <cstring>
#include <stdexcept>

#include "FWCore/RootIO/plugins/ByteOrder.h"
#include "FWCore/RootIO/plugins/TreeStorage.h"

class TBranch;

namespace septum::internal {

  inline void requireSound(bool condition) {
    if (!condition)
      throw std::runtime_error("the contents of a basket do not agree with its header");
  }

  /// One decompressed basket of a branch at a time.
  class Basket {
  public:
    Basket(TreeStorage& storage, TBranch& branch)
        : treesFile_(storage.file), file_(storage.fileOf(branch)), branch_(branch) {}

    /// The index of the basket that holds the entry, and its first entry.
    std::pair<int, std::uint64_t> locate(std::uint64_t entry) const;
    void load(int index);

    std::size_t entries() const { return entries_; }
    Bytes data() const { return data_; }
    /// Where in the data each entry starts, and then its end; null if the basket does not say, as in NanoAOD.
    std::uint32_t* bounds() { return bounds_.size() == 0 ? nullptr : bounds_.data(); }

  private:
    void loadFromTree(int index);
    void finishBounds(std::uint32_t keySize);

    RootFile& treesFile_;
    RootFile& file_;
    TBranch& branch_;
    Buffer<std::byte> bytes_;
    Buffer<std::uint32_t> bounds_;
    Bytes data_;
    std::size_t entries_ = 0;
  };

}  // namespace septum::internal
