#include "FWCore/Columns/interface/Rows.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  std::string columnNameOf(std::string path) {
    std::erase_if(path, [](char letter) { return letter == '[' || letter == ']'; });
    return path;
  }

  std::string plainName(std::string name) {
    std::ranges::replace_if(
        name, [](unsigned char letter) { return letter <= ' ' || std::strchr("./\\[]\x7f", letter) != nullptr; }, '_');
    return name.empty() ? "_" : name;
  }

  Rows emptyRows(Leaves const& leaves) {
    Rows rows;
    rows.reserve(leaves.size());
    for (Leaf const& leaf : leaves)
      rows.emplace_back(leaf.type);
    return rows;
  }

  std::vector<Column const*> addressesOf(Rows const& rows) {
    std::vector<Column const*> addresses;
    addresses.reserve(rows.size());
    for (Column const& column : rows)
      addresses.push_back(&column);
    return addresses;
  }

  std::size_t bytesOf(Column const& column) {
    unsigned const depth = column.type().depth;
    std::size_t bytes = column.items(depth) * sizeOf(column.type().element);
    for (unsigned level = 0; level != depth; ++level)
      bytes += column.items(level) * sizeof(Column::Offset);
    return bytes;
  }

  std::size_t bytesOf(Rows const& rows) {
    std::size_t bytes = 0;
    for (Column const& column : rows)
      bytes += bytesOf(column);
    return bytes;
  }

  // Level by level rather than by Column::append, since the events of two threads may alternate one by one.
  void appendStretches(Rows& target, std::span<Stretch const> stretches) {
    std::vector<Stretch> items;
    Buffer<std::uint64_t> bounds;
    auto const countItems = [&] {
      std::size_t count = 0;
      for (Stretch const& each : items)
        count += each.end - each.first;
      return count;
    };
    for (std::size_t index = 0; index != target.size(); ++index) {
      Column& column = target[index];
      items.assign(stretches.begin(), stretches.end());
      for (unsigned level = 0; level != column.type().depth; ++level) {
        std::size_t const count = countItems();
        std::uint64_t* last = bounds.renew(count + 1);
        *last = 0;
        for (Stretch& each : items) {
          auto const* const offsets = (*each.rows)[index].offsets(level);
          std::uint64_t const shift = *last - offsets[each.first];
          for (std::size_t item = each.first; item != each.end; ++item)
            *++last = offsets[item + 1] + shift;
          each = {each.rows, offsets[each.first], offsets[each.end]};
        }
        column.addBounds(level, bounds.data(), count);
      }
      std::size_t const size = sizeOf(column.type().element);
      std::byte* next = column.addNumbers(countItems());
      for (Stretch const& each : items) {
        auto const* const numbers = (*each.rows)[index].numbers<std::byte>();
        next = std::copy(numbers + each.first * size, numbers + each.end * size, next);
      }
    }
  }

  void appendNothing(Column& column) {
    if (column.type().depth > 0)
      column.addList(0, 0);
    else
      std::memset(column.addNumbers(1), 0, sizeOf(column.type().element));
  }

  std::size_t appendFiller(Column& column, std::size_t listSize) {
    ColumnType const type = column.type();
    bool const isList = type.depth > unsigned{type.isText};
    std::size_t const count = isList ? listSize : 1;
    if (isList)
      column.addList(0, count);
    if (type.depth > unsigned{isList})
      column.addLists(isList, count, 0);
    else
      visit(type.element, [&]<class T>(T) {
        for (std::size_t index = 0; index != count; ++index)
          appendNumber(column, std::numeric_limits<T>::has_quiet_NaN ? std::numeric_limits<T>::quiet_NaN() : T{});
      });
    return count * sizeOf(type.element) + sizeof(Column::Offset);
  }

  bool haveSameEntry(Column const& left, std::size_t leftEntry, Column const& right, std::size_t rightEntry) {
    Column one(left.type()), other(left.type());
    one.append(left, leftEntry, 1);
    other.append(right, rightEntry, 1);
    unsigned const depth = one.type().depth;
    for (unsigned level = 0; level != depth; ++level)
      if (!std::equal(one.offsets(level), one.offsets(level) + one.items(level) + 1, other.offsets(level)))
        return false;
    return std::memcmp(one.numbers<char>(), other.numbers<char>(), one.items(depth) * sizeOf(one.type().element)) == 0;
  }

  Field fieldsOf(Leaves const& leaves) {
    Field top;
    for (std::size_t index = 0; index != leaves.size(); ++index) {
      Field* field = &top;
      unsigned level = 0;
      auto const enter = [&](std::string const& name) {
        auto& children = field->children;
        auto const known = std::ranges::find(children, name, &Field::name);
        field = known != children.end() ? &*known : &children.emplace_back(Field{name, {}, index, level});
      };
      for (std::string const& part : split(leaves[index].path, '.')) {
        field->kind = Field::Kind::Record;
        enter(part.substr(0, part.find('[')));
        for (auto lists = std::ranges::count(part, '['); lists > 0; --lists, enter("_0")) {
          field->kind = Field::Kind::List;
          ++level;
        }
      }
      field->kind = leaves[index].type.isText ? Field::Kind::Text : Field::Kind::Number;
    }
    return top;
  }

}  // namespace septum::internal
