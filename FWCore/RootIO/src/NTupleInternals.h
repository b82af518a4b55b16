#pragma once

#include <ROOT/RNTupleDescriptor.hxx>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "FWCore/Columns/interface/Column.h"

class TDirectory;

namespace ROOT {
  class RNTuple;
  class RNTupleModel;
  class RNTupleWriteOptions;
}  // namespace ROOT

// All that Septum takes from ROOT::Internal, which may change with any release of ROOT. To move to a new one, mend
// NTupleInternals.cc and the pin in environment.yml. Failures are ROOT::RExceptions.
namespace septum::internal::ntuple {

  /// From a decompressed footer alone. None if it has features that are not known here.
  std::optional<std::uint64_t> entriesInFooter(std::span<std::byte const> footer);

  // These two let many threads decode the pages of one file. An RNTupleReader serves only one.

  /// Takes a page as it is stored, with its checksum at the end.
  bool hasRightChecksum(std::span<std::byte const> page);

  /// Makes `count` numbers from a decompressed page, whose contents are then lost.
  void unpackPage(ROOT::RColumnDescriptor const& column,
                  std::size_t count,
                  Buffer<std::byte>& page,
                  Number wanted,
                  Buffer<std::byte>& numbers);

  /// Writes an RNTuple in whole pages. RNTupleWriter takes one entry at a time, on one thread: for lists of floats
  /// that is 7 times the processor time without compression, and 1.5 times with ZSTD.
  class PageWriter {
  public:
    struct Page {
      std::unique_ptr<char[]> bytes;
      std::size_t size = 0;
      std::uint32_t elements = 0;
    };

    PageWriter(TDirectory& directory,
               std::string const& name,
               std::unique_ptr<ROOT::RNTupleModel> model,
               ROOT::RNTupleWriteOptions const& options);
    ~PageWriter();

    ROOT::RNTupleDescriptor const& descriptor() const;
    /// In memory.
    std::size_t elementSize(ROOT::DescriptorId_t column) const;

    /// For any thread.
    Page compress(ROOT::DescriptorId_t column, void const* elements, std::uint32_t count) const;
    /// Takes the pages of each column, by its id.
    void writeCluster(std::span<std::span<Page const> const> columns, std::uint64_t entries);
    void close();

  private:
    struct Sink;
    std::unique_ptr<Sink> sink_;
  };

  /// Joins RNTuples that have the same fields. ROOT's public merger cannot take pages without checksums.
  class Merger {
  public:
    Merger();
    Merger(Merger&&) noexcept;
    Merger& operator=(Merger&&) noexcept;
    ~Merger();

    /// Keeps its file open. Returns its entries.
    std::uint64_t add(ROOT::RNTuple const& part);
    /// Returns ROOT's reason if it refuses the parts.
    std::optional<std::string> write(TDirectory& target, std::string const& name);

  private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
  };

}  // namespace septum::internal::ntuple
