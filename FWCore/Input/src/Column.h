#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

namespace septum::internal {

  enum class Number : std::uint8_t { Bool, Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64, Float, Double };

  /// Calls `function` with a zero of the C++ type that holds `number`.
  template <class Function>
  auto visit(Number number, Function&& function) {
    switch (number) {
      case Number::Bool:
        return function(bool{});
      case Number::Int8:
        return function(std::int8_t{});
      case Number::UInt8:
        return function(std::uint8_t{});
      case Number::Int16:
        return function(std::int16_t{});
      case Number::UInt16:
        return function(std::uint16_t{});
      case Number::Int32:
        return function(std::int32_t{});
      case Number::UInt32:
        return function(std::uint32_t{});
      case Number::Int64:
        return function(std::int64_t{});
      case Number::UInt64:
        return function(std::uint64_t{});
      case Number::Float:
        return function(float{});
      case Number::Double:
        break;
    }
    return function(double{});
  }

  template <class T>
    requires std::is_arithmetic_v<T>
  constexpr Number numberOf() {
    if constexpr (std::is_same_v<T, bool>) {
      return Number::Bool;
    } else if constexpr (std::is_floating_point_v<T>) {
      return sizeof(T) == sizeof(float) ? Number::Float : Number::Double;
    } else if constexpr (sizeof(T) == 1) {
      return std::is_signed_v<T> ? Number::Int8 : Number::UInt8;
    } else if constexpr (sizeof(T) == 2) {
      return std::is_signed_v<T> ? Number::Int16 : Number::UInt16;
    } else if constexpr (sizeof(T) == 4) {
      return std::is_signed_v<T> ? Number::Int32 : Number::UInt32;
    } else {
      return std::is_signed_v<T> ? Number::Int64 : Number::UInt64;
    }
  }

  std::size_t sizeOf(Number number);
  bool isInteger(Number number);

  /// Whether every value of `from` is also a value of `to`.
  bool widens(Number from, Number to);

  struct ColumnType {
    Number element = Number::Double;
    bool isList = false;

    /// As a user would write it in C++: `float`, `std::vector<float>`.
    std::string name() const;
    bool operator==(ColumnType const&) const = default;
  };

  /// The values of consecutive entries, end to end.
  class Column {
  public:
    explicit Column(ColumnType type) : type_(type), elementSize_(sizeOf(type.element)) {}

    ColumnType type() const { return type_; }
    std::size_t entries() const { return type_.isList ? offsets_.size() - 1 : bytes_.size() / elementSize_; }

    template <class T>
    T value(std::size_t entry) const {
      return data<T>()[entry];
    }

    template <class T>
    std::span<T const> list(std::size_t entry) const {
      return {data<T>() + offsets_[entry], data<T>() + offsets_[entry + 1]};
    }

    /// Makes room for `count` more numbers, which the caller writes. A list column also needs `addList` calls.
    std::byte* addNumbers(std::size_t count);

    /// Makes an entry of the next `size` numbers.
    void addList(std::size_t size) { offsets_.push_back(offsets_.back() + size); }

    /// Copies `count` entries of `other`, from `first` on, whose element type must widen to this one.
    void append(Column const& other, std::size_t first, std::size_t count);

    void clear();

  private:
    template <class T>
    T const* data() const {
      return reinterpret_cast<T const*>(bytes_.data());
    }

    ColumnType type_;
    std::size_t elementSize_;
    std::vector<std::byte> bytes_;
    std::vector<std::size_t> offsets_{0};  // where each list starts, then where the last one ends
  };

}  // namespace septum::internal
