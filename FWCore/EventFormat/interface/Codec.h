#pragma once

#include <cstddef>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "FWCore/Columns/interface/Rows.h"
#include "FWCore/Framework/interface/detail/TypeStructure.h"

namespace septum::internal {

  /// Says which part of a type no file can hold.
  class Unstorable : public std::runtime_error {
  public:
    using runtime_error::runtime_error;
  };

  /// One entry of some columns. A leaf whose position is `absent` is not in the file.
  struct StoredRow {
    static constexpr unsigned absent = ~0U;

    Column const* column(std::size_t leaf) const { return positions[leaf] == absent ? nullptr : all[positions[leaf]]; }

    Column const* const* all;
    unsigned const* positions;
    std::size_t entry;
  };

  /// Takes the values of one type apart into columns, and puts them together again. Thread-safe.
  class Codec {
  public:
    enum class Use : char { Both, WriteOnly };

    /// With no `field`, the members of a record are the fields. Throws Unstorable.
    Codec(TypeStructure const& structure, std::string const& field, Use use = Use::Both);

    Leaves const& leaves() const { return leaves_; }
    /// Those of the Refs and Ptrs in it.
    std::vector<TypeStructure const*> const& references() const { return references_; }

    /// Adds an entry to the columns of its leaves, and returns roughly how many bytes that took.
    std::size_t write(void const* value, Column* columns) const { return write(top_, value, 1, columns); }

    /// Fills a default value. Its references then have their ids and keys, but lead nowhere.
    void read(void* value, StoredRow const& row) const { read(top_, value, 1, row, row.entry); }

    using ReferenceVisitor = std::function<void(TypeStructure const&, void* reference)>;
    void visitReferences(void* value, ReferenceVisitor const& visit) const { visitReferences(top_, value, visit); }

  private:
    struct Node {
      TypeStructure const* structure;
      std::ptrdiff_t offset = 0;
      /// How many lists it lies in.
      unsigned level = 0;
      unsigned firstLeaf = 0, endLeaf = 0;
      bool holdsReferences = false;
      std::vector<Node> children = {};
    };
    class Builder;

    // Each takes `count` values that lie end to end.
    static std::size_t write(Node const& node, void const* values, std::size_t count, Column* columns);
    static void read(Node const& node, void* values, std::size_t count, StoredRow const& row, std::size_t first);

    static std::size_t writeOne(Node const& node, void const* value, Column* columns);
    static std::size_t writeList(Node const& node, void const* list, Column* columns);
    static void readOne(Node const& node, void* value, StoredRow const& row, std::size_t index);
    static void readList(Node const& node, void* list, StoredRow const& row, std::size_t index);
    static void visitReferences(Node const& node, void* value, ReferenceVisitor const& visit);

    Leaves leaves_;
    std::vector<TypeStructure const*> references_;
    Node top_;
  };

}  // namespace septum::internal
