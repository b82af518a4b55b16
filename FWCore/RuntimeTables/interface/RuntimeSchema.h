#pragma once

#include <optional>
#include <string>
#include <vector>

#include "FWCore/Columns/interface/Column.h"
#include "FWCore/Framework/interface/detail/ProductType.h"

// Tables whose columns are named while the job runs.
namespace septum::internal {

  struct RuntimeColumn {
    std::size_t numbersInRow() const { return arrayLength == 0 ? 1 : arrayLength; }
    std::size_t elementSize() const { return sizeOf(type) * numbersInRow(); }
    /// `float` or `float[3]`.
    std::string typeName() const;
    /// Writes the default, or else 0, for so many rows.
    void fillWithDefault(void* values, std::size_t rows) const;

    std::string name;
    Number type;
    /// 0 unless it holds an array for each row.
    unsigned arrayLength = 0;
    /// Its value where the input lacks it.
    std::optional<double> fallback = {};
  };

  struct RuntimeSchema {
    /// Whether it stands for a number, or a list of numbers, in place of a table.
    bool isPlain() const { return columns.size() == 1 && columns.front().name.empty(); }

    std::vector<RuntimeColumn> columns;
    /// Whether every event has exactly one row.
    bool hasOneRow = false;
  };

  /// A type like `Table<Row>`, with a name such as `septum::Rows<float pt, int32_t charge>`. Equal schemas give the
  /// same object, which lives as long as the process.
  ProductType const& tableTypeOf(RuntimeSchema const& schema);
  /// The same, by its name; null for any other name.
  ProductType const* findRuntimeTable(std::string const& typeName);
  /// Null unless `tableTypeOf` has made the type.
  RuntimeSchema const* runtimeSchemaOf(ProductType const& type);

  /// Of any table, number or list of numbers. The defaults of a C++ table are all given as 0.
  std::optional<RuntimeSchema> schemaOf(ProductType const& type);

  /// The same type, for a product that only shows another's values, and so is never stored.
  ProductType const& transientTypeOf(ProductType const& type);

}  // namespace septum::internal
