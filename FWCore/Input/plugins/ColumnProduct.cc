#include "FWCore/Input/plugins/ColumnProduct.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <span>

#include "FWCore/EventFormat/interface/Types.h"
#include "FWCore/Input/plugins/WantedColumns.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    /// None unless it is a number, a string, or containers of those that can be filled.
    std::optional<ColumnType> columnTypeOf(TypeStructure const& structure) {
      using enum TypeStructure::Kind;
      if (structure.kind == Text)
        return textType();
      if (structure.kind == Bool)
        return ColumnType{Number::Bool};
      if (structure.kind == Signed || structure.kind == Unsigned || structure.kind == Floating)
        return ColumnType{numberWith(structure.kind == Floating, structure.kind == Signed, structure.size)};
      auto type = structure.kind == List && (structure.reset || structure.refill) ? columnTypeOf(*structure.element)
                                                                                  : std::nullopt;
      if (type)
        ++type->depth;
      return type;
    }

    /// Copies consecutive items of one level of a column into objects of some structure.
    struct Filler {
      TypeStructure const& structure;
      Column const& column;
      std::string const& name;
      unsigned level;
      std::size_t item;

      void fill(void* object, std::size_t count) {
        if (level == column.type().depth && count != 0)
          std::memcpy(object, column.numbers<std::byte>() + std::exchange(item, item + count) * structure.size,
                      count * structure.size);
        else
          for (std::size_t i = 0; i != count; ++i)
            fillList(static_cast<std::byte*>(object) + i * structure.size, item++);
      }

      void fillList(void* list, std::size_t index) const {
        if (structure.kind == TypeStructure::Kind::Text) {
          *static_cast<std::string*>(list) = column.text(index, level);
          return;
        }
        auto const* const bounds = column.offsets(level) + index;
        std::size_t const size = bounds[1] - bounds[0];
        Filler items{*structure.element, column, name, level + 1, bounds[0]};
        if (!structure.reset)
          return structure.refill(
              list, size, [](void* self, void* one) { static_cast<Filler*>(self)->fill(one, 1); }, &items);
        auto const room = structure.reset(list, size);
        if (room.size != size)
          throw edm::Exception(edm::errors::FileReadError)
              << "The column '" << name << "' has a list of " << size << " values, which does not fit "
              << typeName(*structure.info) << '.';
        items.fill(elementsToFill(room), size);
      }
    };

    void requireArrays(Column const& column, std::size_t length, std::string const& name, Chunk const& chunk) {
      unsigned const level = column.type().depth - 1;
      auto const* const bounds = column.offsets(level);
      for (std::size_t list = 0; list != column.items(level); ++list) {
        std::size_t const size = bounds[list + 1] - bounds[list];
        if (size == length)
          continue;
        auto const* const entries = column.offsets();
        std::size_t const entry =
            level == 0 ? list : std::upper_bound(entries, entries + column.entries(), list) - entries - 1;
        throw edm::Exception(edm::errors::FileReadError)
            << "The column '" << name << "' of '" << chunk.file->path() << "' has a list of " << size
            << " values at entry " << chunk.firstEntry + entry << ", where the table declares an array of " << length
            << '.';
      }
    }

    template <class T, class... Arguments>
    void const* construct(void* place, Arguments... arguments) {
      return place ? new (place) T(arguments...) : new T(arguments...);
    }
  }  // namespace

  ProductType const& naturalType(std::optional<ColumnType> column) {
    if (!column || column->depth > 2)
      return productTypeOf<UnsupportedColumn>;
    if (column->isText)
      return column->depth == 1 ? productTypeOf<std::string> : productTypeOf<std::vector<std::string>>;
    return *visit(column->element, [depth = column->depth]<class T>(T) {
      return depth == 0   ? &productTypeOf<T>
             : depth == 1 ? &productTypeOf<std::span<T const>>
                          : &productTypeOf<std::vector<std::vector<T>>>;
    });
  }

  template <class T>
  std::optional<ColumnProduct> ColumnProduct::ofNumber(WantedType const& wanted, std::string const& name) {
    using Span = std::span<T const>;
    bool const isList = wanted.viewOf ? *wanted.viewOf == typeid(T const*) : *wanted.info == typeid(Span);
    if (!isList && *wanted.info != typeid(T))
      return std::nullopt;
    ColumnProduct product{isList ? productTypeOf<Span> : productTypeOf<T>};
    product.requests_.push_back({name, {numberOf<T>(), isList}});
    if (isList)
      product.make_ = [](InChunk const& self, void* place, std::size_t row) {
        auto const* const numbers = self.column_->numbers<T>();
        return construct<Span>(place, numbers + self.offsets_[row], numbers + self.offsets_[row + 1]);
      };
    else
      product.make_ = [](InChunk const& self, void* place, std::size_t row) {
        return construct<T>(place, self.column_->value<T>(row));
      };
    return product;
  }

  std::optional<ColumnProduct> ColumnProduct::of(WantedType const& wanted,
                                                 std::string const& name,
                                                 InputFile const* file) {
    for (auto* const attempt :
         {ofNumber<bool>, ofNumber<char>, ofNumber<signed char>, ofNumber<unsigned char>, ofNumber<short>,
          ofNumber<unsigned short>, ofNumber<int>, ofNumber<unsigned>, ofNumber<long>, ofNumber<unsigned long>,
          ofNumber<long long>, ofNumber<unsigned long long>, ofNumber<float>, ofNumber<double>})
      if (auto product = attempt(wanted, name))
        return product;
    auto const* type = wanted.described;
    if (wanted.viewOf && *wanted.viewOf == typeid(std::string const*))
      type = &productTypeOf<std::vector<std::string>>;
    if (!type || !type->structure)
      return std::nullopt;
    if (type->structure->kind == TypeStructure::Kind::Table)
      return ofTable(*type, name, file);
    auto const columnType = columnTypeOf(*type->structure);
    if (!columnType || !type->structure->make)
      return std::nullopt;
    ColumnProduct product{*type};
    product.requests_.push_back({name, *columnType});
    product.make_ = &makeCopy;
    return product;
  }

  ColumnProduct ColumnProduct::ofTable(ProductType const& type, std::string const& prefix, InputFile const* file) {
    ColumnProduct product{type};
    product.table_ = &type.structure->table();
    for (RuntimeColumn const& column : schemaOf(type).value_or(RuntimeSchema{}).columns)
      product.requests_.push_back({columnInFile(prefix, '_', column.name),
                                   {column.type, column.arrayLength != 0},
                                   columnInFile(prefix, '.', column.name),
                                   column.fallback.has_value()});
    // Plain numbers, such as MET_pt and MET_phi, are a table of one row.
    RuntimeSchema const* const stated = runtimeSchemaOf(type);
    std::optional<bool> isOneRow;
    if (stated && stated->hasOneRow)
      isOneRow = true;
    for (unsigned const depth : {0, 1})  // arrays last, since a list of numbers may be a mistake for a list of them
      for (auto const& request : product.requests_)
        if (file && !stated && !isOneRow && request.type.depth == depth)
          if (auto const stored = file->find(file->nameOf(request)).value_or(ColumnDescription{}).type)
            isOneRow = stored->depth <= depth;
    for (auto& request : product.requests_) {
      request.type.depth += !isOneRow.value_or(false);
      request.takesListsOfOne = !isOneRow.has_value();
    }
    return product;
  }

  ColumnProduct::InChunk::InChunk(ColumnProduct const& product, std::vector<Column const*> columns, Chunk const& chunk)
      : product_(&product), table_(product.table_), column_(columns[0]) {
    auto const rows = column_->entries();
    bool const isList = table_ ? hasListsOfRows(*column_, table_->columns[0]) : column_->type().depth != 0;
    if (table_ && std::ranges::any_of(columns, &Column::hasNulls)) {
      completed_ = std::make_unique<CompletedTable>(*table_, columns);
      columns = completed_->columns();
      column_ = columns[0];
      if (completed_->absences().hasNulls())
        nulls_ = &completed_->absences();
    } else if (column_->hasNulls()) {
      nulls_ = column_;
    }
    if (table_ && !isList) {
      oneRowEach_.reset(new Column::Offset[rows + 1]);
      std::iota(oneRowEach_.get(), oneRowEach_.get() + rows + 1, 0);
    }
    offsets_ = isList ? column_->offsets() : oneRowEach_.get();
    auto const& requests = product.requests_;
    for (auto const* const column : columns) {
      if (isList && column->offsets() != offsets_ && !std::equal(offsets_, offsets_ + rows + 1, column->offsets())) {
        auto const row = std::mismatch(offsets_, offsets_ + rows + 1, column->offsets()).first - offsets_ - 1;
        throw edm::Exception(edm::errors::FileReadError)
            << "The columns '" << requests[0].name << "' and '" << requests[numbers_.size()].name << "' of '"
            << chunk.file->path() << "' do not form a table: their lists differ in size at entry "
            << chunk.firstEntry + row << '.';
      }
      if (table_ && table_->columns[numbers_.size()].isArray())
        requireArrays(*column, table_->columns[numbers_.size()].arrayLength, requests[numbers_.size()].name, chunk);
      numbers_.push_back(column->numbers<std::byte>());
    }
  }

  bool ColumnProduct::InChunk::findRows(std::size_t first, unsigned count, std::vector<TableStretch>& found) const {
    for (std::size_t row = first; nulls_ && row != first + count; ++row)
      if (nulls_->isNull(row))
        return false;
    if (table_)
      found.push_back({numbers_.data(), offsets_ + first, count});
    return table_ != nullptr;
  }

  void const* ColumnProduct::makeCopy(InChunk const& bound, void* place, std::size_t row) {
    ColumnProduct const& product = *bound.product_;
    ProductType const& type = *product.type_;
    void* const object = type.structure->make(place);
    try {
      Filler{*type.structure, *bound.column_, product.requests_[0].name, 0, row}.fill(object, 1);
    } catch (...) {
      if (auto* const destroy = place ? type.destroyInline : type.deleteFromHeap)
        destroy(object);
      throw;
    }
    return object;
  }

}  // namespace septum::internal
