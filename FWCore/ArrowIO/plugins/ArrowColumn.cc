#include "FWCore/ArrowIO/plugins/ArrowColumn.h"

#include <algorithm>
#include <stdexcept>
#include <string_view>

namespace septum::internal::arrow {

  namespace {
    constexpr std::string_view numberFormats = "bcCsSiIlLfg";  // in the order of Number
    constexpr std::string_view list32 = "+l";
    constexpr std::string_view list64 = "+L";
    constexpr std::string_view fixedList = "+w:";  // followed by the size

    bool bit(void const* bits, std::int64_t index) {
      return ((static_cast<std::uint8_t const*>(bits)[index / 8] >> (index % 8)) & 1) != 0;
    }

    bool holdsNull(Array const& array, std::int64_t begin, std::int64_t end) {
      if (array.nullCount != 0 && array.buffers[0] != nullptr) {
        for (auto i = begin; i != end; ++i) {
          if (!bit(array.buffers[0], array.offset + i)) {
            return true;
          }
        }
      }
      return false;
    }

    void appendNumbers(Array const& array, std::int64_t begin, std::int64_t end, Column& column) {
      auto const count = end - begin;
      auto const first = array.offset + begin;
      auto* const target = column.addNumbers(count);
      if (column.type().element == Number::Bool) {
        for (std::int64_t i = 0; i != count; ++i) {
          target[i] = std::byte{bit(array.buffers[1], first + i)};
        }
      } else if (count != 0) {
        auto const size = sizeOf(column.type().element);
        std::copy_n(static_cast<std::byte const*>(array.buffers[1]) + first * size, count * size, target);
      }
    }

    [[noreturn]] void refuseNull(std::uint64_t entry) {
      throw std::runtime_error("entry " + std::to_string(entry) + " holds a null, which no number can stand for");
    }

    /// `start(row)` is the position of a row's list in the array of all numbers.
    template <class Start>
    void appendLists(Array const& lists, Start start, std::uint64_t firstEntry, Column& column) {
      auto const& numbers = *lists.children[0];
      for (std::int64_t row = 0; row != lists.length; ++row) {
        std::int64_t const begin = start(lists.offset + row);
        std::int64_t const end = start(lists.offset + row + 1);
        if (holdsNull(lists, row, row + 1) || holdsNull(numbers, begin, end)) {
          refuseNull(firstEntry + row);
        }
        column.addList(end - begin);
      }
      appendNumbers(numbers, start(lists.offset), start(lists.offset + lists.length), column);
    }
  }  // namespace

  std::optional<ColumnType> columnType(Schema const& schema) {
    std::string_view const format = schema.format;
    bool const isList = format == list32 || format == list64 || format.starts_with(fixedList);
    auto const& element = isList ? *schema.children[0] : schema;
    std::string_view const elementFormat = element.format;
    auto const index = numberFormats.find(elementFormat);
    if (elementFormat.size() != 1 || index == std::string_view::npos || element.dictionary != nullptr) {
      return std::nullopt;
    }
    return ColumnType{static_cast<Number>(index), isList};
  }

  void append(Schema const& schema, Array const& array, std::uint64_t firstEntry, Column& column) {
    if (array.length == 0) {
      return;
    }
    if (schema.format == list32) {
      auto const* const offsets = static_cast<std::int32_t const*>(array.buffers[1]);
      appendLists(array, [offsets](std::int64_t row) { return offsets[row]; }, firstEntry, column);
    } else if (schema.format == list64) {
      auto const* const offsets = static_cast<std::int64_t const*>(array.buffers[1]);
      appendLists(array, [offsets](std::int64_t row) { return offsets[row]; }, firstEntry, column);
    } else if (column.type().isList) {
      auto const size = std::stoll(schema.format + fixedList.size());
      appendLists(array, [size](std::int64_t row) { return row * size; }, firstEntry, column);
    } else {
      for (std::int64_t row = 0; row != array.length; ++row) {
        if (holdsNull(array, row, row + 1)) {
          refuseNull(firstEntry + row);
        }
      }
      appendNumbers(array, 0, array.length, column);
    }
  }

}  // namespace septum::internal::arrow
