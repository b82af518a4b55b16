#pragma once

#include <cstddef>
#include <iterator>
#include <type_traits>
#include <utility>

#include "FWCore/Table/interface/HostDevice.h"

namespace septum::internal {

  /// What a copy of a range's item is: for a table the row, and not the references to it.
  template <class Range>
  using ItemOf = std::iter_value_t<decltype(std::declval<Range const&>().begin())>;

  /// Makes a standard iterator of a cursor, which has `isAtEnd()`, `item()` and `advance()`.
  template <class Cursor, class Item>
  struct CursorIterator {
    using value_type = Item;
    using difference_type = std::ptrdiff_t;

    SEPTUM_HOST_DEVICE decltype(auto) operator*() const { return cursor.item(); }
    SEPTUM_HOST_DEVICE CursorIterator& operator++() {
      cursor.advance();
      return *this;
    }
    SEPTUM_HOST_DEVICE CursorIterator operator++(int) {
      CursorIterator const before = *this;
      cursor.advance();
      return before;
    }
    SEPTUM_HOST_DEVICE bool operator==(std::default_sentinel_t) const { return cursor.isAtEnd(); }

    Cursor cursor;
  };

  /// A range that is nothing but the cursor at its first item.
  template <class Cursor>
  struct CursorRange {
    SEPTUM_HOST_DEVICE CursorIterator<Cursor, decltype(std::declval<Cursor>().item())> begin() const { return {first}; }
    SEPTUM_HOST_DEVICE std::default_sentinel_t end() const { return {}; }

    Cursor first;
  };

  /// Goes through whatever has `size()` and `[]`.
  template <class Range>
  struct IndexCursor {
    SEPTUM_HOST_DEVICE bool isAtEnd() const { return index == range->size(); }
    SEPTUM_HOST_DEVICE decltype(auto) item() const { return (*range)[index]; }
    SEPTUM_HOST_DEVICE void advance() { ++index; }

    Range const* range;
    std::size_t index = 0;
  };

}  // namespace septum::internal
