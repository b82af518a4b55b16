#include "FWCore/RuntimeTables/interface/ProductForm.h"

#include <algorithm>
#include <cctype>

#include "FWCore/Table/interface/detail/TableLayout.h"
#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal {

  namespace {
    template <class T>
    void const* makeNumber(void* place, void const* const* columns, std::size_t first, std::size_t) {
      return new (place) T(static_cast<T const*>(columns[0])[first]);
    }

    template <class T>
    void const* makeVector(void* place, void const* const* columns, std::size_t first, std::size_t size) {
      T const* const numbers = static_cast<T const*>(columns[0]) + first;
      return new (place) std::vector<T>(numbers, numbers + size);
    }

    /// Files and C++ tables have to be able to name them.
    void checkColumnNames(RuntimeSchema const& schema) {
      auto const isAllowed = [](unsigned char letter) { return std::isalnum(letter) || letter == '_'; };
      for (RuntimeColumn const& column : schema.columns) {
        if (schema.isPlain() ? column.arrayLength != 0 : column.name.empty())
          throw edm::Exception(edm::errors::Configuration) << "A column of an output needs a name.";
        if (!std::ranges::all_of(column.name, isAllowed) || std::isdigit(static_cast<unsigned char>(column.name[0])))
          throw edm::Exception(edm::errors::Configuration)
              << "An output cannot have a column '" << column.name
              << "'. A name has only letters, digits and _, and does not begin with a digit.";
        if (std::ranges::count(schema.columns, column.name, &RuntimeColumn::name) > 1)
          throw edm::Exception(edm::errors::Configuration) << "An output has the column '" << column.name << "' twice.";
      }
    }
  }  // namespace

  ProductForm formOfTable(ProductType const& type) { return {&type, type.structure->table().borrow}; }

  ProductForm formOf(RuntimeSchema const& schema) {
    checkColumnNames(schema);
    if (!schema.isPlain())
      return formOfTable(tableTypeOf(schema));
    return visit(schema.columns.front().type, [&]<class T>(T) {
      return schema.hasOneRow ? ProductForm{announceType<T>(), &makeNumber<T>}
                              : ProductForm{announceType<std::vector<T>>(), &makeVector<T>};
    });
  }

}  // namespace septum::internal
