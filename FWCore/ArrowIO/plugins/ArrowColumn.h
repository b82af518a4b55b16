#pragma once

#include <cstdint>

#include "FWCore/Columns/interface/Column.h"

// The layouts below are fixed by the Arrow C data interface, which exists so that no Arrow library is needed.
namespace septum::internal::arrow {

  struct Schema {
    char const *format, *name, *metadata;
    std::int64_t flags, childCount;
    Schema** children;
    Schema* dictionary;
    void (*release)(Schema*);
    void* privateData;
  };

  struct Array {
    std::int64_t length, nullCount, offset, bufferCount, childCount;
    void const** buffers;
    Array** children;
    Array* dictionary;
    void (*release)(Array*);
    void* privateData;
  };

  /// Appends `count` rows of `array`, from `first` on, which is entry `entry` of its file. Each of its structs has one
  /// member. A null row is marked; a null within a row is an empty list or NaN, or else an error.
  void appendRows(Schema const& schema,
                  Array const& array,
                  std::size_t first,
                  std::size_t count,
                  std::uint64_t entry,
                  Column& column);

}  // namespace septum::internal::arrow
