#include "FWCore/Input/plugins/WantedColumns.h"

#include <algorithm>

#include "FWCore/DataSets/interface/Ledger.h"

namespace septum::internal {

  namespace {
    std::optional<ColumnType> typeInFile(InputFile const* file, std::string const& prefix, std::string const& column) {
      if (!file)
        return std::nullopt;
      ColumnRequest const request{columnInFile(prefix, '_', column), {}, columnInFile(prefix, '.', column)};
      // Each data set has it from a column of its own.
      if (request.name == weightColumn)
        return ColumnType{Number::Double};
      return file->find(file->nameOf(request)).value_or(ColumnDescription{}).type;
    }

    Number widest(Number type) {
      return widens(type, Number::Int64) ? Number::Int64 : widens(type, Number::Double) ? Number::Double : type;
    }

    /// The column of that very name; or else the numbers, or the lists of numbers, whose names begin with it.
    std::vector<WantedColumn> allColumns(std::string const& prefix, InputFile const& file) {
      if (typeInFile(&file, prefix, ""))
        return {{""}};
      std::vector<WantedColumn> byDepth[2];
      for (std::string const& name : file.columnNames())
        if (name.starts_with(prefix + '_') || name.starts_with(prefix + '.'))
          if (auto const type = typeInFile(&file, name, ""); type && !type->isText && type->depth < 2)
            byDepth[type->depth].push_back({name.substr(prefix.size() + 1)});
      return byDepth[byDepth[1].empty() ? 0 : 1];
    }
  }  // namespace

  std::string columnInFile(std::string const& prefix, char separator, std::string const& column) {
    return prefix.empty() || column.empty() ? prefix + column : prefix + separator + column;
  }

  std::optional<RuntimeSchema> schemaInFile(TableRequest const& request,
                                            std::string const& prefix,
                                            InputFile const* file) {
    RuntimeSchema schema;
    std::optional<bool> hasOneRow = request.hasOneRow;
    // The file may lack what has a default.
    bool isKnown = !file;
    for (WantedColumn const& wanted : request.columns.empty() && file ? allColumns(prefix, *file) : request.columns) {
      auto const stored = typeInFile(file, prefix, wanted.name);
      isKnown |= stored || wanted.fallback;
      if (stored && !hasOneRow)
        hasOneRow = stored->depth <= unsigned{wanted.arrayLength != 0};
      // What is missing is refused once it is requested, with the nearest names.
      Number const own = stored ? stored->element : Number::Float;
      schema.columns.push_back({wanted.name,
                                wanted.type.value_or(stored && request.takesWidestTypes ? widest(own) : own),
                                wanted.arrayLength, wanted.fallback});
    }
    if (schema.columns.empty() && !file)
      schema.columns.push_back({"", Number::Float});
    schema.hasOneRow = hasOneRow.value_or(false);
    return isKnown ? std::optional(std::move(schema)) : std::nullopt;
  }

}  // namespace septum::internal
