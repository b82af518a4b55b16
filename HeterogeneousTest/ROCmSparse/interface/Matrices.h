#pragma once

#include <type_traits>

// Views of sparse matrices, which own nothing. Indices count from 0.
namespace septum::sparse {

  template <class T>
  concept Real = std::is_same_v<T, float> || std::is_same_v<T, double>;

  // Compressed rows: row r has the entries from offsets[r] up to offsets[r + 1]. A row's columns may come in any order,
  // and may repeat.
  template <Real T>
  struct Csr {
    int rows = 0, columns = 0, entries = 0;
    int const* offsets = nullptr;  // rows + 1 of them, rising from 0 to entries
    int const* indices = nullptr;  // each entry's column
    T const* values = nullptr;
  };

  // The same, for a function that rearranges the entries.
  template <Real T>
  struct MutableCsr {
    int rows = 0, columns = 0, entries = 0;
    int const* offsets = nullptr;
    int* indices = nullptr;
    T* values = nullptr;

    constexpr Csr<T> readOnly() const { return {rows, columns, entries, offsets, indices, values}; }
  };

  // ELLPACK: every row has `width` places, and place k of row r is at k * rows + r. A negative index marks an unused
  // one.
  template <Real T>
  struct Ell {
    int rows = 0, columns = 0, width = 0;
    int const* indices = nullptr;
    T const* values = nullptr;
  };

}  // namespace septum::sparse
