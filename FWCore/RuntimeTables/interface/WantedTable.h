#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "FWCore/Framework/interface/detail/Input.h"
#include "FWCore/RuntimeTables/interface/RuntimeSchema.h"

// How a table is matched with its reader by the names of its columns, where one of the two has no C++ row type.
namespace septum::internal {

  struct WantedColumn {
    std::string name;
    /// None takes it as it is stored.
    std::optional<Number> type = {};
    /// These two need a type.
    unsigned arrayLength = 0;
    std::optional<double> fallback = {};
  };

  struct TableRequest {
    /// For exactly these columns. `hasOneRow` is left open.
    static TableRequest of(RuntimeSchema const& schema);

    /// None stands for all that there are, or for the plain number or list that has the tag.
    std::vector<WantedColumn> columns;
    std::optional<bool> hasOneRow = {};
    /// A file's columns without a type come as `double` or `int64_t`, so that later files may have wider types.
    bool takesWidestTypes = false;
  };

  /// A second base class for a module whose tables can be read as any `Table<Row>` that they have the columns of.
  class TableMaker {
  public:
    /// Called before products are placed, for each input that wants a C++ table of this module. It may declare one.
    virtual void tableWanted(Input const& input, std::string const& instance) = 0;

  protected:
    ~TableMaker() = default;
  };

  /// Stands for the type of an input until the planner, or the source, has put that of a real product in its place.
  class WantedTable : ProductType {
  public:
    using TypeTest = bool (*)(ProductType const&);

    explicit WantedTable(TableRequest wanted, TypeTest deviceTables = nullptr);
    WantedTable(WantedTable const&) = delete;
    WantedTable& operator=(WantedTable const&) = delete;

    WantedType type() const { return {info, nullptr, this}; }
    /// Null for any other type.
    static WantedTable const* behind(WantedType const& type);

    TableRequest const request;
    /// For the fallback of a device module. If the product that is declared just before the table is of such a type,
    /// the input just before the fallback gets that type.
    TypeTest const isOnDevice;
    /// The product's module, if it is one. The planner fills it in.
    mutable TableMaker const* maker = nullptr;
  };

  /// Gives an input that wants a table the type of the candidate that suits it best. Returns that one, or null.
  edm::ProductDescription const* settle(Input& input,
                                        std::span<edm::ProductDescription const* const> candidates,
                                        std::string const& currentProcess);

  /// Which columns of a product answer a request.
  struct ColumnMatch {
    /// Throws ProductNotFound, which names the tag, if a column is missing or would have to be narrowed.
    ColumnMatch(RuntimeSchema const& stored, TableRequest const& request, edm::InputTag const& tag);

    struct Origin {
      std::size_t column;
      Number type;
    };

    /// What the reader gets.
    RuntimeSchema schema;
    /// For each of those columns; none if it gets its default.
    std::vector<std::optional<Origin>> origins;
  };

}  // namespace septum::internal
