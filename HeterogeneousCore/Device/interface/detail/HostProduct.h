#pragma once

#include "HeterogeneousCore/Device/interface/detail/Adjacent.h"

namespace septum::internal::offload {

  /// What a table of these rows is to host modules. The row of a layout specialises it.
  template <class Row>
  struct HostProduct {
    using Type = Table<Row>;
    static constexpr TableLayout const& layout = tableLayoutOf<Row>;

    static std::size_t countAdjacent(void const* const* tables, std::size_t count, std::size_t* sizes) {
      return offload::countAdjacent<Row>(tables, count, sizes);
    }
  };

}  // namespace septum::internal::offload
