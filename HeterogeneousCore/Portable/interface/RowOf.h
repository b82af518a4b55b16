#pragma once

#include "HeterogeneousCore/Portable/interface/HostCollection.h"

namespace septum {

  /// The table row that has a layout's columns, for `device::Input`, `device::Output` and their views. To host modules
  /// and files, such a table is a `PortableHostCollection<Layout>`; to alpaka modules, a `PortableCollection<Layout>`.
  ///
  /// Each item must be a SOA_COLUMN of numbers or bools. An enum becomes its integer, and a `std::array` a plain array.
  template <class Layout>
  using RowOf = typename internal::soa::TableRowOf<Layout>::Type;

}  // namespace septum

namespace septum::internal::offload {

  /// Device defines it. It is only declared here, so that a job with no device module needs nothing of that package.
  template <class Row>
  struct HostProduct;

  template <class Row>
    requires requires { typename Row::SeptumSchema::Layout; }
  struct HostProduct<Row> {
    using Type = PortableHostCollection<typename Row::SeptumSchema::Layout>;
    static constexpr TableLayout const& layout = portable::Storage<Type>::described;

    /// Each has a buffer of its own, unless it is borrowed.
    static std::size_t countAdjacent(void const* const* tables, std::size_t, std::size_t* sizes) {
      *sizes = static_cast<Type const*>(*tables)->size();
      return 1;
    }
  };

}  // namespace septum::internal::offload
