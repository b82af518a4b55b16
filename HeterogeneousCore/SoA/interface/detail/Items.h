#pragma once

// The kinds of item that a layout has. Each knows the room that it takes, and how its values are reached.

#include <span>
#include <type_traits>

#include "HeterogeneousCore/SoA/interface/detail/Failures.h"

namespace septum::internal::soa {

  enum class ItemKind : char { Column, Scalar, Matrix, Block };

  template <bool isConst, class T>
  using ConstIf = std::conditional_t<isConst, T const, T>;

  template <std::size_t alignment>
  SOA_HOST_DEVICE constexpr std::size_t padded(std::size_t bytes) {
    return (bytes + alignment - 1) / alignment * alignment;
  }

  /// A whole column. Packages take it for a span, and older ones for a pointer.
  template <class T>
  struct ColumnSpan : std::span<T> {
    ColumnSpan() = default;
    SOA_HOST_DEVICE constexpr ColumnSpan(T* first, std::size_t count) : std::span<T>(first, count) {}

    SOA_HOST_DEVICE constexpr operator T*() const { return this->data(); }

    /// For any integer, or the span's operator and the pointer's would compete.
    template <class Number, class = std::enable_if_t<std::is_convertible_v<Number, std::size_t>>>
    SOA_HOST_DEVICE constexpr T& operator[](Number index) const {
      return this->data()[index];
    }
  };

  /// What is not a block: it has one address, and shares its layout's size.
  template <class Item>
  struct PlainItem {
    static constexpr std::size_t blocks = 0, addresses = 1;

    SOA_HOST_DEVICE static void place(std::byte* start, size_type const*, void** address) { *address = start; }
    static void listUsedBytes(size_type const* size, std::size_t* bytes) { *bytes = Item::usedBytes(*size); }
  };

  template <class T, std::size_t alignment>
  struct Column : PlainItem<Column<T, alignment>> {
    static constexpr ItemKind kind = ItemKind::Column;
    using Value = T;
    using Stored = T;

    SOA_HOST_DEVICE static constexpr std::size_t usedBytes(size_type size) { return size * sizeof(T); }
    SOA_HOST_DEVICE static constexpr std::size_t bytes(size_type const* size) {
      return padded<alignment>(usedBytes(*size));
    }

    template <bool isConst>
    SOA_HOST_DEVICE SOA_INLINE static ColumnSpan<ConstIf<isConst, T>> whole(void* address, size_type size) {
      return {static_cast<T*>(address), static_cast<std::size_t>(size)};
    }
    template <bool isConst>
    SOA_HOST_DEVICE SOA_INLINE static ConstIf<isConst, T>& at(void* address, size_type, size_type row) {
      return static_cast<T*>(address)[row];
    }
  };

  template <class T, std::size_t alignment>
  struct Scalar : PlainItem<Scalar<T, alignment>> {
    static constexpr ItemKind kind = ItemKind::Scalar;
    using Value = T;
    using Stored = T;

    SOA_HOST_DEVICE static constexpr std::size_t usedBytes(size_type) { return sizeof(T); }
    SOA_HOST_DEVICE static constexpr std::size_t bytes(size_type const*) { return padded<alignment>(sizeof(T)); }

    template <bool isConst>
    SOA_HOST_DEVICE SOA_INLINE static ConstIf<isConst, T>& whole(void* address, size_type) {
      return *static_cast<T*>(address);
    }
  };

  /// A padded column for each coefficient. The maps are arguments so that this header needs nothing of Eigen.
  template <class Matrix, class Map, class ConstMap, class Stride, std::size_t alignment>
  struct MatrixColumn : PlainItem<MatrixColumn<Matrix, Map, ConstMap, Stride, alignment>> {
    static constexpr ItemKind kind = ItemKind::Matrix;
    using Value = Matrix;
    using Stored = typename Matrix::Scalar;

    static_assert(Matrix::SizeAtCompileTime > 0, "SOA_EIGEN_COLUMN takes a matrix of fixed size");
    static_assert(alignment % sizeof(Stored) == 0, "The alignment must be a multiple of a coefficient's size");
    static constexpr std::size_t coefficients = Matrix::SizeAtCompileTime;

    SOA_HOST_DEVICE static constexpr std::size_t stride(size_type size) {
      return padded<alignment>(size * sizeof(Stored)) / sizeof(Stored);
    }
    SOA_HOST_DEVICE static constexpr std::size_t usedBytes(size_type size) {
      return coefficients * stride(size) * sizeof(Stored);
    }
    SOA_HOST_DEVICE static constexpr std::size_t bytes(size_type const* size) { return usedBytes(*size); }

    template <bool isConst>
    SOA_HOST_DEVICE SOA_INLINE static ColumnSpan<ConstIf<isConst, Stored>> whole(void* address, size_type size) {
      return {static_cast<Stored*>(address), coefficients * stride(size)};
    }
    template <bool isConst>
    SOA_HOST_DEVICE SOA_INLINE static auto at(void* address, size_type size, size_type row) {
      return std::conditional_t<isConst, ConstMap, Map>(static_cast<Stored*>(address) + row,
                                                        Stride(static_cast<std::ptrdiff_t>(stride(size))));
    }
  };

  /// A layout inside another. Its sizes and addresses take their turn among the outer one's.
  template <class L>
  struct Block : L::SeptumShape {
    static constexpr ItemKind kind = ItemKind::Block;
    using Layout = L;
  };

}  // namespace septum::internal::soa

template <class T>
inline constexpr bool std::ranges::enable_view<septum::internal::soa::ColumnSpan<T>> = true;
template <class T>
inline constexpr bool std::ranges::enable_borrowed_range<septum::internal::soa::ColumnSpan<T>> = true;
