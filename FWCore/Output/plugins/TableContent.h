#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "FWCore/EventFormat/interface/Codec.h"
#include "FWCore/EventFormat/interface/Format.h"
#include "FWCore/Framework/interface/detail/OutputRole.h"
#include "FWCore/Output/plugins/CollectionSize.h"

namespace septum::internal {

  /// Why a file cannot hold the product; empty if it can.
  std::string whyUnstorable(edm::ProductDescription const& product);

  /// For one that can be stored. Their paths begin after the name of its field: `_pt[]` for a table's column.
  Leaves leavesOf(edm::ProductDescription const& product);

  /// Whether it is a column that gives the events' ids, and so is written as those.
  bool isIdColumn(edm::ProductDescription const& product);

  /// For one that can be stored: whether its type has `mergeProduct`.
  bool isMergeable(edm::ProductDescription const& product);

  /// The path of an input's column. `names` has all columns and identity fields; `taken`, the fields given so far.
  std::string pathOfColumn(std::string const& name,
                           std::set<std::string> const& names,
                           std::set<std::string> const& taken);

  /// A plain name for a further field of a column, which is in neither set.
  std::string freeField(std::string const& wanted,
                        std::set<std::string> const& names,
                        std::set<std::string> const& taken);

  /// The fields of a file's events, lumis or runs, and which product goes into which.
  class TableContent {
  public:
    /// Where a product or an input's column lies.
    struct Placement {
      edm::ProductDescription const* product;
      std::size_t firstLeaf;
      /// The leaf that says whether an entry has it; none if all do.
      std::optional<std::size_t> presenceLeaf;
    };

    /// The table starts with the `identity` leaves, which the caller writes. No product gets a `reserved` field.
    /// Columns that are `sometimesAbsent` get a field that says where they are.
    TableContent(edm::BranchType branch,
                 Leaves const& identity,
                 KeptProducts const& kept,
                 std::set<std::string> reserved,
                 std::set<std::string> const& sometimesAbsent = {});

    Leaves const& leaves() const { return leaves_; }
    /// The input's columns come first.
    std::vector<Placement> const& placements() const { return placements_; }
    /// Without the input's own columns, which need no description.
    std::vector<StoredProduct> const& products() const { return products_; }

    /// Those of the input's columns that do.
    std::vector<StoredColumn> const& describedColumns() const { return describedColumns_; }

    /// Adds an entry to the products' columns, and returns roughly how many bytes that took.
    std::size_t write(ProductAccess const& from, Column* columns) const;

  private:
    struct Item {
      edm::ProductDescription const* product;
      edm::EDGetToken token;
      std::size_t firstLeaf, endLeaf;
      /// None for a product of an unknown type, whose columns are copied.
      std::optional<Codec> codec;
    };

    /// An input's column of numbers or of lists of numbers. A skim is mostly these, so they take the shortest way.
    struct PlainColumn {
      edm::ProductDescription const* product;
      unsigned cell, leaf;
      std::size_t numberSize;
      /// Null for one number.
      TypeStructure::Range (*range)(void const* list);
    };

    /// An input's column that some events may lack. The leaf after its own says which.
    struct AbsentableColumn {
      unsigned cell, leaf;
      Codec codec;
      CollectionSize size;
    };

    void addColumn(edm::ProductDescription const& column, edm::EDGetToken token, std::set<std::string> const& names);
    void addAbsentableColumn(edm::ProductDescription const& column,
                             std::set<std::string> const& names,
                             ColumnsByName const& all);
    void addProduct(edm::ProductDescription const& product, edm::EDGetToken token);
    void addItem(Item item, Leaves const& leaves);
    void addLeaves(Leaves const& leaves);
    static std::size_t write(Item const& item, void const* product, Column* columns);

    Leaves leaves_;
    std::set<std::string> fields_;
    std::vector<Placement> placements_;
    std::vector<PlainColumn> plainColumns_;
    std::vector<AbsentableColumn> absentableColumns_;
    std::vector<Item> items_;
    std::vector<StoredColumn> describedColumns_;
    std::vector<StoredProduct> products_;
  };

}  // namespace septum::internal
