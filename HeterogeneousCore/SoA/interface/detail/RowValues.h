#pragma once

#include <type_traits>

#include "HeterogeneousCore/SoA/interface/detail/Shape.h"

namespace septum::internal::soa {

  /// One column's value, on its way into a row.
  template <std::size_t position, class Item>
  struct Cell {
    using Value = typename Item::Value;

    template <class Row>
    SOA_HOST_DEVICE SOA_INLINE static decltype(auto) in(Row const& row) {
      auto const& places = Access::placesOf(row);
      return Item::template at<false>(places.addresses[position], places.sizes[0], Access::indexOf(row));
    }

    Value value;
  };

  /// What braces become when they are assigned to a row. They are copies, so they may come from that same row.
  template <class, class... Cells>
  struct RowValues : Cells... {
    /// Takes nested braces.
    SOA_HOST_DEVICE RowValues(typename Cells::Value const&... values) : Cells{values}... {}

    /// Takes what would narrow.
    template <class... Given, class = std::enable_if_t<(... && std::is_convertible_v<Given, typename Cells::Value>)>>
    SOA_HOST_DEVICE RowValues(Given&&... values)
        : Cells{static_cast<typename Cells::Value>(static_cast<Given&&>(values))}... {}

    template <class Row>
    SOA_HOST_DEVICE SOA_INLINE void assignTo([[maybe_unused]] Row const& row) const {
      (..., void(Cells::in(row) = static_cast<Cells const&>(*this).value));
    }

    template <class To, class From>
    SOA_HOST_DEVICE SOA_INLINE static void copy([[maybe_unused]] To const& to, [[maybe_unused]] From const& from) {
      (..., void(Cells::in(to) = Cells::in(from)));
    }
  };

}  // namespace septum::internal::soa
