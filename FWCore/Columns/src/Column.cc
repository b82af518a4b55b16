#include "FWCore/Columns/interface/Column.h"

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <stdexcept>

namespace septum::internal {

  namespace {
    template <class From, class To>
    constexpr bool isLossless() {
      using F = std::numeric_limits<From>;
      using T = std::numeric_limits<To>;
      return T::digits >= F::digits && (T::is_signed || !F::is_signed) && (F::is_integer || !T::is_integer);
    }

    template <class From, class To>
    SEPTUM_WIDE_VECTORS void convert(From const* __restrict from, std::size_t count, To* __restrict to) {
      for (std::size_t i = 0; i != count; ++i)
        to[i] = from[i];  // NOLINT(bugprone-signed-char-misuse): a number, not a letter
    }

    template <class Bound>
    SEPTUM_WIDE_VECTORS bool shift(Bound const* __restrict bounds,
                                   std::size_t count,
                                   Column::Offset start,
                                   Column::Offset* __restrict ends) {
      auto const by = static_cast<Column::Offset>(start - bounds[0]);
      // In this form the loop is vectorised. Sound bounds lie far below the sign bit.
      Bound signs = 0;
      for (std::size_t i = 0; i != count; ++i) {
        ends[i] = static_cast<Column::Offset>(bounds[i + 1]) + by;
        signs |= bounds[i + 1] | (bounds[i + 1] - bounds[i]);
      }
      return static_cast<std::make_signed_t<Bound>>(signs) >= 0;
    }
  }  // namespace

  Number numberWith(bool isFloating, bool isSigned, std::size_t size) {
    if (isFloating)
      return size == sizeof(float) ? Number::Float : Number::Double;
    return static_cast<Number>(static_cast<int>(Number::Int8) + 2 * std::countr_zero(size) + !isSigned);
  }

  std::size_t sizeOf(Number number) {
    return visit(number, [](auto zero) { return sizeof(zero); });
  }

  bool isInteger(Number number) {
    return number != Number::Bool && number != Number::Float && number != Number::Double;
  }

  bool widens(Number from, Number to) {
    return visit(from,
                 [to]<class From>(From) { return visit(to, []<class To>(To) { return isLossless<From, To>(); }); });
  }

  std::string ColumnType::name() const {
    constexpr std::array names{"bool",     "int8_t",  "uint8_t",  "int16_t", "uint16_t", "int32_t",
                               "uint32_t", "int64_t", "uint64_t", "float",   "double"};
    std::string name = isText ? "std::string" : names.at(static_cast<std::size_t>(element));
    for (unsigned level = isText; level < depth; ++level)
      name.insert(0, "std::vector<").append(">");
    return name;
  }

  bool ColumnType::widensTo(ColumnType wanted) const {
    return depth == wanted.depth && isText == wanted.isText && widens(element, wanted.element);
  }

  std::optional<ColumnType> commonType(ColumnType left, ColumnType right) {
    for (auto number = static_cast<int>(Number::Bool); number <= static_cast<int>(Number::Double); ++number)
      if (ColumnType const type{static_cast<Number>(number), left.depth, left.isText};
          left.widensTo(type) && right.widensTo(type))
        return type;
    return std::nullopt;
  }

  Column::Column(ColumnType type) : type_(type), elementSize_(sizeOf(type.element)), levels_(type.depth) { clear(); }

  void Column::addLists(unsigned level, std::size_t count, std::size_t size) {
    auto const start = startOfLists(level, count * size);
    auto* const ends = levels_[level].grow(count);
    for (std::size_t i = 0; i != count; ++i)
      ends[i] = static_cast<Offset>(start + (i + 1) * size);
  }

  void Column::markNull(std::size_t entry) {
    if (entry < nulls_.size())
      return;
    auto const present = entry - nulls_.size();
    *std::fill_n(nulls_.grow(present + 1), present, false) = true;
  }

  void Column::addNulls(std::size_t count) {
    if (count == 0)
      return;
    markNull(entries());
    std::fill_n(nulls_.grow(count - 1), count - 1, true);
    if (type_.depth == 0)
      std::fill_n(addNumbers(count), count * elementSize_, std::byte{});
    else
      addLists(0, count, 0);
  }

  void Column::append(Column const& other, std::size_t first, std::size_t count) {
    for (auto entry = first; entry < std::min(first + count, other.nulls_.size()); ++entry)
      if (other.isNull(entry))
        markNull(entries() + entry - first);
    appendItems(other, 0, first, first + count);
  }

  void Column::appendOptionals(Column const& other) {
    auto const* const bounds = other.offsets();
    for (std::size_t entry = 0, end = other.entries(); entry != end;) {
      auto const first = entry;
      while (entry != end && bounds[entry + 1] == bounds[entry] + 1)
        ++entry;
      appendItems(other, 1, bounds[first], bounds[entry]);
      if (entry == end)
        break;
      addNulls(1);
      ++entry;
    }
  }

  void Column::appendItems(Column const& other, unsigned otherLevel, std::size_t first, std::size_t end) {
    for (unsigned level = 0; level != type_.depth; ++level) {
      auto const* const bounds = other.offsets(otherLevel + level);
      addBounds(level, bounds + first, end - first);
      first = bounds[first];
      end = bounds[end];
    }
    appendNumbers(other, first, end);
  }

  void Column::widen(Column& other) {
    std::swap(levels_, other.levels_);
    std::swap(nulls_, other.nulls_);
    bytes_.truncate(0);
    appendNumbers(other, 0, other.items(type_.depth));
  }

  void Column::appendNumbers(Column const& other, std::size_t first, std::size_t end) {
    auto* const target = addNumbers(end - first);
    if (other.type_.element == type_.element) {
      std::copy(other.bytes_.data() + first * elementSize_, other.bytes_.data() + end * elementSize_, target);
      return;
    }
    visit(other.type_.element, [&]<class From>(From) {
      visit(type_.element, [&]<class To>(To) {
        if constexpr (isLossless<From, To>() && !std::is_same_v<From, To>)
          convert(other.numbers<From>() + first, end - first, reinterpret_cast<To*>(target));
      });
    });
  }

  bool Column::shiftBounds(std::uint32_t const* bounds, std::size_t count, Offset start, Offset* ends) {
    return shift(bounds, count, start, ends);
  }

  bool Column::shiftBounds(std::uint64_t const* bounds, std::size_t count, Offset start, Offset* ends) {
    return shift(bounds, count, start, ends);
  }

  void Column::clear() {
    bytes_.renew(0);
    nulls_.truncate(0);
    sharedOffsets_ = nullptr;
    for (auto& level : levels_)
      *level.renew(1) = 0;
  }

  Column::Offset Column::startOfLists(unsigned level, std::uint64_t items) const {
    auto const start = levels_[level].back();
    if (items > mostItems - start)
      throw std::runtime_error("its lists are damaged, or hold more than 2^31 values, which is not supported");
    return start;
  }

  void Column::refuseBounds() { throw std::runtime_error("a list ends before it starts"); }

}  // namespace septum::internal
