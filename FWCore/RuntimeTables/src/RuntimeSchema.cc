#include "FWCore/RuntimeTables/interface/RuntimeSchema.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <mutex>

#include "FWCore/Table/interface/detail/TableLayout.h"
#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    constexpr std::size_t mostColumns = 4096, mostSchemas = 512;
    constexpr std::string_view listOpening = "septum::Rows<", rowOpening = "septum::Row<";
    constexpr std::array<void*, mostColumns> noColumns{};

    /// The product. One that borrows its rows and lies in a store has its pointers right behind it.
    struct RuntimeTable {
      UntypedRows rows{noColumns.data(), 0};
      std::unique_ptr<std::byte[]> owned;
    };

    struct TypeName : std::type_info {
      explicit TypeName(std::string const& name) : type_info(name.c_str()) {}
    };

    /// Never destroyed, since products may outlive static objects.
    struct RuntimeType : ProductType {
      RuntimeType(RuntimeSchema described, std::string text, std::size_t slot);

      void* make(void* place, std::size_t size) const;
      void const* borrow(void* place, void const* const* from, std::size_t first, std::size_t size) const;

      RuntimeSchema const schema;
      std::string const name;
      TypeName const typeInfo{name};
      std::vector<ColumnLayout> columns;
      TableLayout layout{};
      TypeStructure tableStructure{};
    };

    std::mutex typesMutex;
    std::array<RuntimeType const*, mostSchemas> typeInSlot;

    /// The functions of a TableLayout take no argument that says whose they are. So each schema gets its own.
    struct SlotFunctions {
      TableLayout const& (*layout)();
      decltype(TableLayout::make) make;
      decltype(TableLayout::borrow) borrow;
      decltype(TableLayout::fillWithDefault) fillWithDefault;
    };

    template <std::size_t slot>
    struct Slot {
      static TableLayout const& layout() { return typeInSlot[slot]->layout; }
      static void* make(void* place, std::size_t size) { return typeInSlot[slot]->make(place, size); }
      static void const* borrow(void* place, void const* const* from, std::size_t first, std::size_t size) {
        return typeInSlot[slot]->borrow(place, from, first, size);
      }
      static void fill(std::size_t column, void* values, std::size_t rows) {
        typeInSlot[slot]->schema.columns[column].fillWithDefault(values, rows);
      }
    };

    /// Not from a table, whose addresses the loader would have to fill in for every job.
    template <std::size_t first = 0, std::size_t count = mostSchemas>
    SlotFunctions functionsOf(std::size_t slot) {
      if constexpr (count == 1)
        return {&Slot<first>::layout, &Slot<first>::make, &Slot<first>::borrow, &Slot<first>::fill};
      else if (slot < first + count / 2)
        return functionsOf<first, count / 2>(slot);
      else
        return functionsOf<first + count / 2, count / 2>(slot);
    }

    RuntimeTable* makeEmptyTable(void* place) { return place ? new (place) RuntimeTable : new RuntimeTable; }
    void deleteRuntimeTable(void const* table) { delete static_cast<RuntimeTable const*>(table); }

    ColumnLayout layoutOf(RuntimeColumn const& column) {
      return {.name = column.name.c_str(),
              .kind = visit(column.type, []<class T>(T) { return columnKind<T>; }),
              .numberSize = sizeOf(column.type),
              .arrayLength = column.arrayLength,
              .elementSize = column.elementSize(),
              .hasDefault = column.fallback.has_value()};
    }

    RuntimeType::RuntimeType(RuntimeSchema described, std::string text, std::size_t slot)
        : ProductType{}, schema(std::move(described)), name(std::move(text)) {
      std::ranges::transform(schema.columns, std::back_inserter(columns), layoutOf);
      SlotFunctions const own = functionsOf(slot);
      layout = {.name = name.c_str(),
                .columns = columns.data(),
                .columnCount = columns.size(),
                .make = own.make,
                .borrow = own.borrow,
                .rows = [](void const* table) { return static_cast<RuntimeTable const*>(table)->rows; },
                .fillWithDefault = own.fillWithDefault};
      tableStructure = {.kind = TypeStructure::Kind::Table,
                        .info = &typeInfo,
                        .size = sizeof(RuntimeTable),
                        .make = [](void* place) -> void* { return makeEmptyTable(place); },
                        .table = own.layout};
      info = &typeInfo;
      inlineSize = sizeof(RuntimeTable) + columns.size() * sizeof(void*);
      destroyInline = [](void const* table) { static_cast<RuntimeTable const*>(table)->~RuntimeTable(); };
      deleteFromHeap = &deleteRuntimeTable;
      structure = &tableStructure;
    }

    [[gnu::noinline]] void* RuntimeType::make(void* place, std::size_t size) const {
      auto const rounded = [](std::size_t bytes) { return (bytes + 15) / 16 * 16; };
      std::size_t const pointerBytes = rounded(columns.size() * sizeof(void*));
      std::size_t bytes = pointerBytes;
      for (ColumnLayout const& column : columns)
        bytes += rounded(size * column.elementSize);
      auto block = std::make_unique_for_overwrite<std::byte[]>(bytes);
      auto* const pointers = reinterpret_cast<void**>(block.get());
      std::byte* next = block.get() + pointerBytes;
      for (std::size_t column = 0; column != columns.size(); ++column)
        pointers[column] = std::exchange(next, next + rounded(size * columns[column].elementSize));
      RuntimeTable* const table = makeEmptyTable(place);
      *table = {{pointers, size}, std::move(block)};
      return table;
    }

    [[gnu::noinline]] void const* RuntimeType::borrow(void* place,
                                                      void const* const* from,
                                                      std::size_t first,
                                                      std::size_t size) const {
      auto* const table = place ? new (place) RuntimeTable : static_cast<RuntimeTable*>(make(nullptr, 0));
      auto* const pointers = place ? reinterpret_cast<void**>(table + 1) : reinterpret_cast<void**>(table->owned.get());
      for (std::size_t column = 0; column != columns.size(); ++column)
        pointers[column] = static_cast<char*>(const_cast<void*>(from[column])) + first * columns[column].elementSize;
      table->rows = {pointers, size};
      return table;
    }

    std::string nameOfSchema(RuntimeSchema const& schema) {
      std::vector<std::string> columns;
      for (RuntimeColumn const& column : schema.columns) {
        std::string& text = columns.emplace_back(column.typeName() + (column.name.empty() ? "" : ' ' + column.name));
        if (std::array<char, 32> digits{}; column.fallback)
          text.append(" = ").append(digits.data(), std::to_chars(digits.begin(), digits.end(), *column.fallback).ptr);
      }
      return std::string(schema.hasOneRow ? rowOpening : listOpening) + join(columns) + '>';
    }

    /// Reads `float[3] position`.
    std::optional<RuntimeColumn> parseColumn(std::string const& text) {
      auto const words = split(std::string_view(text).substr(text.starts_with(' ') ? 1 : 0), ' ');
      RuntimeColumn column{words.back(), Number::Bool};
      if (auto const bracket = words[0].find('['); bracket != std::string::npos)
        std::from_chars(words[0].data() + bracket + 1, words[0].data() + words[0].size(), column.arrayLength);
      for (int number = 0; words.size() == 2 && number <= static_cast<int>(Number::Double); ++number)
        if (column.type = static_cast<Number>(number); column.typeName() == words[0])
          return column;
      return std::nullopt;
    }

    std::optional<Number> numberIn(TypeStructure const& structure) {
      using enum TypeStructure::Kind;
      if (structure.kind < Bool || structure.kind > Floating)
        return std::nullopt;
      return structure.kind == Bool ? Number::Bool
                                    : numberWith(structure.kind == Floating, structure.kind == Signed, structure.size);
    }

    RuntimeColumn columnOf(ColumnLayout const& column) {
      using enum ColumnLayout::Kind;
      return {column.name,
              column.kind == Bool ? Number::Bool
                                  : numberWith(column.kind == Floating, column.kind == Signed, column.numberSize),
              static_cast<unsigned>(column.arrayLength), column.hasDefault ? std::optional(0.0) : std::nullopt};
    }
  }  // namespace

  std::string RuntimeColumn::typeName() const {
    return ColumnType{type}.name() + (arrayLength == 0 ? "" : '[' + std::to_string(arrayLength) + ']');
  }

  [[gnu::noinline]] void RuntimeColumn::fillWithDefault(void* values, std::size_t rows) const {
    visit(type, [&]<class T>(T) {
      std::fill_n(static_cast<T*>(values), rows * numbersInRow(), static_cast<T>(fallback.value_or(0)));
    });
  }

  ProductType const& tableTypeOf(RuntimeSchema const& schema) {
    if (schema.columns.empty() || schema.columns.size() > mostColumns)
      throw edm::Exception(edm::errors::Configuration)
          << "A table must have from 1 to " << mostColumns << " columns, not " << schema.columns.size() << '.';
    std::string const name = nameOfSchema(schema);
    std::scoped_lock const lock(typesMutex);
    auto const slot = std::ranges::find_if(typeInSlot, [&](auto const* type) { return !type || type->name == name; });
    if (slot == typeInSlot.end())
      throw edm::Exception(edm::errors::Configuration)
          << "A process can have only " << mostSchemas << " different sets of columns that are named at run time.";
    if (!*slot)
      *slot = new RuntimeType(schema, name, static_cast<std::size_t>(slot - typeInSlot.begin()));
    return **slot;
  }

  ProductType const* findRuntimeTable(std::string const& typeName) {
    RuntimeSchema schema{{}, typeName.starts_with(rowOpening)};
    if ((!schema.hasOneRow && !typeName.starts_with(listOpening)) || !typeName.ends_with('>'))
      return nullptr;
    std::size_t const opening = typeName.find('<') + 1;
    for (std::string const& text : split(typeName.substr(opening, typeName.size() - opening - 1), ',')) {
      auto column = parseColumn(text);
      if (!column)
        return nullptr;
      schema.columns.push_back(std::move(*column));
    }
    return &tableTypeOf(schema);
  }

  RuntimeSchema const* runtimeSchemaOf(ProductType const& type) {
    if (type.deleteFromHeap != &deleteRuntimeTable)
      return nullptr;
    // It may be a transient copy.
    std::scoped_lock const lock(typesMutex);
    return &(*std::ranges::find(typeInSlot, type.info, [](auto const* each) { return each->info; }))->schema;
  }

  std::optional<RuntimeSchema> schemaOf(ProductType const& type) {
    if (RuntimeSchema const* const own = runtimeSchemaOf(type))
      return *own;
    if (!type.structure)
      return std::nullopt;
    if (type.structure->kind == TypeStructure::Kind::Table) {
      RuntimeSchema schema;
      std::ranges::transform(type.structure->table(), std::back_inserter(schema.columns), columnOf);
      return schema;
    }
    bool const isList = type.structure->kind == TypeStructure::Kind::List;
    if (auto const number = numberIn(isList ? *type.structure->element : *type.structure))
      return RuntimeSchema{{{"", *number}}, !isList};
    return std::nullopt;
  }

  ProductType const& transientTypeOf(ProductType const& type) {
    static auto& copies = *new std::map<ProductType const*, ProductType>;
    std::scoped_lock const lock(typesMutex);
    ProductType& copy = copies.try_emplace(&type, type).first->second;
    copy.isTransient = true;
    return copy;
  }

}  // namespace septum::internal
