#pragma once

#include <cstdint>
#include <optional>

#include "FWCore/Input/src/Column.h"

// The layouts below are fixed by the Arrow C data and stream interfaces, which exist so that no Arrow library is
// needed.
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

  struct Stream {
    int (*getSchema)(Stream*, Schema*);
    int (*getNext)(Stream*, Array*);
    char const* (*getLastError)(Stream*);
    void (*release)(Stream*);
    void* privateData;
  };

  /// Releases what a producer has put into it.
  template <class T>
  struct Owned : T {
    Owned() : T{} {}
    Owned(Owned const&) = delete;
    Owned& operator=(Owned const&) = delete;
    ~Owned() {
      if (this->release != nullptr) {
        this->release(this);
      }
    }
  };

  /// None unless the schema is that of numbers or of lists of numbers.
  std::optional<ColumnType> columnType(Schema const& schema);

  /// Appends the rows of `array`, whose first is entry `firstEntry` of its file. A null is an error.
  void append(Schema const& schema, Array const& array, std::uint64_t firstEntry, Column& column);

}  // namespace septum::internal::arrow
