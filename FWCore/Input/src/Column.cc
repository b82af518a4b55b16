#include "FWCore/Input/src/Column.h"

#include <algorithm>
#include <array>
#include <limits>

namespace septum::internal {

  namespace {
    template <class From, class To>
    constexpr bool isLossless() {
      using F = std::numeric_limits<From>;
      using T = std::numeric_limits<To>;
      return T::digits >= F::digits && (T::is_signed || !F::is_signed) && (F::is_integer || !T::is_integer);
    }
  }  // namespace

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
    std::string const number = names.at(static_cast<std::size_t>(element));
    return isList ? "std::vector<" + number + ">" : number;
  }

  std::byte* Column::addNumbers(std::size_t count) {
    auto const used = bytes_.size();
    bytes_.resize(used + count * elementSize_);
    return bytes_.data() + used;
  }

  void Column::append(Column const& other, std::size_t first, std::size_t count) {
    auto begin = first;
    auto end = first + count;
    if (type_.isList) {
      for (auto entry = begin; entry != end; ++entry) {
        addList(other.offsets_[entry + 1] - other.offsets_[entry]);
      }
      begin = other.offsets_[begin];
      end = other.offsets_[end];
    }
    auto* const target = addNumbers(end - begin);
    visit(other.type_.element, [&]<class From>(From) {
      visit(type_.element, [&]<class To>(To) {
        if constexpr (isLossless<From, To>()) {
          std::copy(other.data<From>() + begin, other.data<From>() + end, reinterpret_cast<To*>(target));
        }
      });
    });
  }

  void Column::clear() {
    bytes_.clear();
    offsets_.resize(1);
  }

}  // namespace septum::internal
