#include "FWCore/RuntimeTables/src/TableJoiner.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "FWCore/Table/interface/detail/TableLayout.h"

namespace septum::internal {

  namespace {
    template <class From, class To>
    void copyNumbers(void const* from, std::size_t numbers, void* to) {
      // A loop, since most events have too few rows for a call of memcpy to pay.
      for (std::size_t index = 0; index != numbers; ++index)
        static_cast<To*>(to)[index] = static_cast<To>(static_cast<From const*>(from)[index]);
    }

    using NumberCopier = void (*)(void const*, std::size_t, void*);

    NumberCopier copierFor(Number from, Number to) {
      return visit(from, [to]<class From>(From) {
        return visit(to, []<class To>(To) -> NumberCopier {
          if constexpr (std::numeric_limits<To>::digits >= std::numeric_limits<From>::digits)
            return &copyNumbers<From, To>;
          else
            return nullptr;
        });
      });
    }
  }  // namespace

  TableJoiner::TableJoiner(ColumnMatch const& match, TableLayout const& defaults, unsigned events)
      : defaults_(defaults),
        hasOneRow_(match.schema.hasOneRow),
        offsets_(allocateArray<std::int64_t>(events + 1)),
        table_{events, offsets_, std::vector<std::shared_ptr<void const>>(match.origins.size())} {
    *offsets_ = 0;
    for (std::size_t index = 0; index != match.origins.size(); ++index) {
      RuntimeColumn const& column = match.schema.columns[index];
      auto const origin = match.origins[index].value_or(ColumnMatch::Origin{0, column.type});
      targets_.push_back({match.origins[index] ? copierFor(origin.type, column.type) : nullptr, origin.column,
                          sizeOf(origin.type) * column.numbersInRow(), column.elementSize(), column.numbersInRow(),
                          match.origins[index] && origin.type == column.type});
    }
  }

  inline void TableJoiner::append(std::size_t index, void const* const* columns, std::size_t first, std::size_t rows) {
    Target& target = targets_[index];
    void* const room = target.values.grow(rows * target.elementSize);
    if (columns && target.copy)
      target.copy(static_cast<char const*>(columns[target.origin]) + first * target.originSize,
                  rows * target.numbersInRow, room);
    else
      defaults_.fillWithDefault(index, room, rows);
  }

  template <class Offset, class OwnerOf>
  void TableJoiner::addEvents(void const* const* columns,
                              Offset const* offsets,
                              unsigned count,
                              OwnerOf const& ownerOf) {
    std::int64_t* const ends = offsets_.get() + added_ + 1;
    std::int64_t const shift = ends[-1] - static_cast<std::int64_t>(offsets[0]);
    for (std::size_t event = 0; event != count; ++event)
      ends[event] = static_cast<std::int64_t>(offsets[event + 1]) + shift;
    added_ += count;

    auto const first = static_cast<std::size_t>(offsets[0]), rows = static_cast<std::size_t>(offsets[count]) - first;
    for (std::size_t index = 0; index != targets_.size(); ++index) {
      Target const& target = targets_[index];
      if (count == table_.events && rows != 0 && target.isSameType && ownerOf(target.origin))
        table_.columns[index] = {ownerOf(target.origin),
                                 static_cast<char const*>(columns[target.origin]) + first * target.originSize};
      else
        append(index, columns, first, rows);
    }
  }

  void TableJoiner::add(TableStretch const& stretch, std::shared_ptr<void const> const& owner) {
    addEvents(stretch.columns, stretch.offsets, stretch.events, [&](std::size_t) -> auto const& { return owner; });
  }

  void TableJoiner::add(BatchTable const& table, unsigned first, unsigned count) {
    std::vector<void const*> columns(table.columns.size());
    std::ranges::transform(table.columns, columns.begin(), [](auto const& column) { return column.get(); });
    addEvents(columns.data(), table.offsets.get() + first, count,
              [&](std::size_t column) -> auto const& { return table.columns[column]; });
  }

  void TableJoiner::addEvent(void const* const* columns, std::size_t rows) {
    std::int64_t* const start = offsets_.get() + added_++;
    start[1] = start[0] + static_cast<std::int64_t>(rows);
    for (std::size_t index = 0; rows != 0 && index != targets_.size(); ++index)
      append(index, columns, 0, rows);
  }

  void TableJoiner::add(void const* product, TypeStructure const& structure) {
    if (structure.kind == TypeStructure::Kind::Table) {
      UntypedRows const rows = structure.table().rows(product);
      return addEvent(rows.columns, rows.size);
    }
    if (structure.kind != TypeStructure::Kind::List)
      return addEvent(&product, 1);
    if (structure.range) {
      auto const [numbers, size] = structure.range(product);
      return addEvent(&numbers, size);
    }
    struct Listed {
      std::size_t numberSize;
      Buffer<std::byte> bytes = {};
    } listed{structure.element->size};
    structure.each(
        product,
        [](void* context, void* number) {
          auto& [size, bytes] = *static_cast<Listed*>(context);
          std::memcpy(bytes.grow(size), number, size);
        },
        &listed);
    void const* const numbers = listed.bytes.data();
    addEvent(&numbers, listed.bytes.size() / listed.numberSize);
  }

  void TableJoiner::addAbsent() { addEvent(nullptr, hasOneRow_ ? 1 : 0); }

  BatchTable TableJoiner::finish() {
    for (std::size_t index = 0; index != targets_.size(); ++index)
      if (!table_.columns[index]) {
        auto const values = std::make_shared<Buffer<std::byte>>(std::move(targets_[index].values));
        // Even a column without rows has an address.
        values->grow(0);
        table_.columns[index] = {values, values->data()};
      }
    return std::move(table_);
  }

}  // namespace septum::internal
