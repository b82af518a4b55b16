#pragma once

#include <array>
#include <cstddef>
#include <iosfwd>
#include <stdexcept>

#include "FWCore/Framework/interface/detail/TypeStructure.h"

namespace edm {

  /// An aggregate like `std::array`, for products and kernels. Files store it as a list.
  template <class T, std::size_t N>
  struct StdArray {
    using value_type = T;
    using size_type = std::size_t;
    using difference_type = std::ptrdiff_t;
    using reference = T&;
    using const_reference = T const&;
    using pointer = T*;
    using const_pointer = T const*;
    using iterator = T*;
    using const_iterator = T const*;

    constexpr StdArray& operator=(std::array<T, N> const& values) {
      for (size_type index = 0; index != N; ++index)
        septumValues[index] = values[index];
      return *this;
    }
    constexpr operator std::array<T, N>() const {
      std::array<T, N> values{};
      for (size_type index = 0; index != N; ++index)
        values[index] = septumValues[index];
      return values;
    }

    constexpr T& operator[](size_type index) { return septumValues[index]; }
    constexpr T const& operator[](size_type index) const { return septumValues[index]; }
    constexpr T& at(size_type index) { return septumValues[septumChecked(index)]; }
    constexpr T const& at(size_type index) const { return septumValues[septumChecked(index)]; }
    constexpr T& front() { return septumValues[0]; }
    constexpr T const& front() const { return septumValues[0]; }
    constexpr T& back() { return septumValues[N - 1]; }
    constexpr T const& back() const { return septumValues[N - 1]; }
    constexpr T* data() { return septumValues; }
    constexpr T const* data() const { return septumValues; }

    constexpr T* begin() { return data(); }
    constexpr T const* begin() const { return data(); }
    constexpr T const* cbegin() const { return data(); }
    constexpr T* end() { return data() + N; }
    constexpr T const* end() const { return data() + N; }
    constexpr T const* cend() const { return data() + N; }

    constexpr size_type size() const { return N; }
    constexpr size_type max_size() const { return N; }
    constexpr bool empty() const { return N == 0; }

    constexpr void fill(T const& value) {
      for (T& each : *this)
        each = value;
    }
    constexpr void swap(StdArray& other) {
      StdArray const kept = other;
      other = *this;
      *this = kept;
    }

    friend constexpr bool operator==(StdArray const& left, StdArray const& right) {
      for (size_type index = 0; index != N; ++index)
        if (!(left[index] == right[index]))
          return false;
      return true;
    }

    template <class Char, class Traits>
    friend std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& out, StdArray const& array) {
      out << '{';
      for (size_type index = 0; index != N; ++index)
        out << (index == 0 ? "" : ", ") << array[index];
      return out << '}';
    }

    static constexpr size_type septumChecked(size_type index) {
      return index < N ? index : throw std::out_of_range("edm::StdArray::at");
    }

    T septumValues[N == 0 ? 1 : N];

    SEPTUM_DETAIL_MEMBERS("", septumValues);
  };

}  // namespace edm
