#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "FWCore/Columns/interface/Buffer.h"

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

  /// Never Bool.
  Number numberWith(bool isFloating, bool isSigned, std::size_t size);
  std::size_t sizeOf(Number number);
  bool isInteger(Number number);

  /// Whether every value of `from` is also a value of `to`.
  bool widens(Number from, Number to);

  struct ColumnType {
    Number element = Number::Double;
    /// How many lists lie between an entry and a number. A string counts as a list.
    unsigned depth = 0;
    /// Whether the innermost lists are strings.
    bool isText = false;

    /// As a user would write it in C++: `float`, `std::vector<std::string>`.
    std::string name() const;
    /// Whether it can be read as `wanted` without loss.
    bool widensTo(ColumnType wanted) const;
    auto operator<=>(ColumnType const&) const = default;
  };

  /// The narrowest type that both can be read as without loss, if there is one.
  std::optional<ColumnType> commonType(ColumnType left, ColumnType right);

  constexpr ColumnType textType(unsigned depth = 1) { return {Number::Int8, depth, true}; }

  /// The values of consecutive entries, end to end. The lists of level 0 are the entries; each further level has the
  /// items of the one before.
  class Column {
  public:
    using Offset = std::uint32_t;

    explicit Column(ColumnType type);

    ColumnType type() const { return type_; }
    std::size_t entries() const { return items(0); }
    /// How many lists a level has or, past the last level, how many numbers there are.
    std::size_t items(unsigned level) const {
      return level < type_.depth ? boundsOf(level).size() - 1 : bytes_.size() / elementSize_;
    }

    template <class T>
    T const* numbers() const {
      return reinterpret_cast<T const*>(bytes_.data());
    }

    /// Where each list of a level starts, then where the last one ends.
    Offset const* offsets(unsigned level = 0) const { return boundsOf(level).data(); }

    template <class T>
    T value(std::size_t entry) const {
      return numbers<T>()[entry];
    }

    /// `level` must be the last.
    template <class T>
    std::span<T const> list(std::size_t index, unsigned level = 0) const {
      auto const* const bounds = offsets(level) + index;
      return {numbers<T>() + bounds[0], bounds[1] - bounds[0]};
    }

    std::string_view text(std::size_t index, unsigned level = 0) const {
      auto const letters = list<char>(index, level);
      return {letters.data(), letters.size()};
    }

    bool hasNulls() const { return nulls_.size() != 0; }
    /// A null entry still has a value or list, which means nothing.
    bool isNull(std::size_t entry) const { return entry < nulls_.size() && nulls_[entry]; }

    /// Makes room for `count` more numbers, which the caller writes.
    std::byte* addNumbers(std::size_t count) { return bytes_.grow(count * elementSize_); }

    /// Makes a list of the next `size` items of the following level.
    void addList(unsigned level, std::size_t size) {
      auto& ends = levels_[level];
      std::size_t const end = ends.back() + size;
      if (end > mostItems) [[unlikely]]
        return addLists(level, 1, size);  // which refuses it
      *ends.grow(1) = static_cast<Offset>(end);
    }
    void addLists(unsigned level, std::size_t count, std::size_t size);

    /// Makes `count` lists, given `count + 1` bounds that may start anywhere. Throws if they decrease.
    template <class Bound>
    void addBounds(unsigned level, Bound const* bounds, std::size_t count) {
      auto const start = startOfLists(level, static_cast<std::uint64_t>(bounds[count] - bounds[0]));
      if (!shiftBounds(reinterpret_cast<std::make_unsigned_t<Bound> const*>(bounds), count, start,
                       levels_[level].grow(count)))
        refuseBounds();
    }

    /// Entries are marked in order.
    void markNull(std::size_t entry);
    /// Adds null entries, which are 0 or empty.
    void addNulls(std::size_t count);

    /// Copies `count` entries of `other`, from `first` on, whose type must widen to this one.
    void append(Column const& other, std::size_t first, std::size_t count);
    /// Becomes `other`, whose type must widen to this one, and whose contents are then lost.
    void widen(Column& other);
    /// Copies all entries of `other`, which are lists of one entry or, for a null, of none.
    void appendOptionals(Column const& other);

    void clear();

    /// Exchanges the memory for its entries' offsets. `clear` or `shareOffsets` must follow.
    void swapOffsets(Buffer<Offset>& room) { std::swap(levels_[0], room); }
    /// Its entries' lists are as long as those of `other`, which must stay as it is. Only `clear` may change it then.
    void shareOffsets(Column const& other) { sharedOffsets_ = &other.boundsOf(0); }

  private:
    static constexpr Offset mostItems = INT32_MAX;

    Buffer<Offset> const& boundsOf(unsigned level) const {
      return level == 0 && sharedOffsets_ ? *sharedOffsets_ : levels_[level];
    }
    /// Throws if `items` more would not fit.
    Offset startOfLists(unsigned level, std::uint64_t items) const;
    void appendItems(Column const& other, unsigned otherLevel, std::size_t first, std::size_t end);
    void appendNumbers(Column const& other, std::size_t first, std::size_t end);
    /// Writes the ends of the lists, as if the first began at `start`. False if they decrease.
    static bool shiftBounds(std::uint32_t const* bounds, std::size_t count, Offset start, Offset* ends);
    static bool shiftBounds(std::uint64_t const* bounds, std::size_t count, Offset start, Offset* ends);
    [[noreturn]] static void refuseBounds();

    ColumnType type_;
    std::size_t elementSize_;
    Buffer<std::byte> bytes_;
    std::vector<Buffer<Offset>> levels_;
    Buffer<Offset> const* sharedOffsets_ = nullptr;
    Buffer<bool> nulls_;  // ends at the last null
  };

}  // namespace septum::internal
