#pragma once

#include <ROOT/RNTupleDescriptor.hxx>
#include <cstdint>
#include <memory>
#include <tuple>
#include <vector>

#include "FWCore/RootIO/plugins/Readers.h"
#include "FWCore/RootIO/plugins/SharedBlocks.h"

namespace septum::internal {

  /// What the readers of one RNTuple's columns share.
  struct NTupleStorage {
    RootFile& file;
    ROOT::RNTupleDescriptor const& descriptor;
    /// By position, size and type. ROOT stores equal pages once, so even columns that are not projections share them.
    SharedBlocks<std::tuple<std::uint64_t, std::uint64_t, ROOT::ENTupleColumnType>, Buffer<std::uint64_t>> boundPages =
        {};
  };

  /// Finds the pages of one of a field's columns, in whichever representation a cluster has it.
  class PageFinder {
  public:
    PageFinder(NTupleStorage& storage, ROOT::DescriptorId_t field, unsigned index);

    /// How many elements all clusters hold.
    std::uint64_t total() const;

  protected:
    /// Makes the current page the one with this element of the cluster. False if it already was.
    bool turnTo(ROOT::RClusterDescriptor const& cluster, std::uint64_t element);
    /// The current page, checked and decompressed, but still in its encoding.
    void load(Buffer<std::byte>& target) const;
    void forget() { cluster_ = nullptr; }

    NTupleStorage& storage_;
    ROOT::RColumnDescriptor const* column_ = nullptr;
    ROOT::RClusterDescriptor::RPageInfo const* page_ = nullptr;
    /// The elements of the cluster that the current page holds.
    std::uint64_t begin_ = 0, end_ = 0;

  private:
    std::vector<ROOT::RColumnDescriptor const*> representations_;
    ROOT::RClusterDescriptor const* cluster_ = nullptr;
  };

  struct ElementRange {
    std::uint64_t begin, end;
  };

  class NumberPages : public PageFinder {
  public:
    using PageFinder::PageFinder;

    void append(ROOT::RClusterDescriptor const& cluster, ElementRange range, Column& target);

  private:
    enum class Encoding : std::uint8_t { Plain, Split, SplitZigzag };
    void decode(Number wanted);

    Buffer<std::byte> bytes_, packed_;
    Encoding encoding_ = Encoding::Plain;
  };

  /// The column that tells where a collection's lists end.
  class BoundPages : public PageFinder {
  public:
    using PageFinder::PageFinder;

    /// Adds the lists to a level of `target`, and returns the range of their items.
    ElementRange append(ROOT::RClusterDescriptor const& cluster, ElementRange range, unsigned level, Column& target);

  private:
    std::uint64_t const* endsFrom(ROOT::RClusterDescriptor const& cluster, std::uint64_t element);
    void decode(Buffer<std::uint64_t>& ends) const;

    std::shared_ptr<Buffer<std::uint64_t> const> ends_;
  };

}  // namespace septum::internal
