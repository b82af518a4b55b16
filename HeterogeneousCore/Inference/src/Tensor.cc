#include "HeterogeneousCore/Inference/src/Tensor.h"

#include <cmath>
#include <iomanip>
#include <limits>

#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal::inference {
  namespace {

    template <class To, class From>
    bool canHold(From value) {
      using Source = std::numeric_limits<From>;
      using Target = std::numeric_limits<To>;
      auto const exact = static_cast<long double>(value);  // of any integer too
      if constexpr (Source::digits <= Target::digits && Source::is_signed <= Target::is_signed &&
                    Source::is_integer >= Target::is_integer)
        return true;
      else if constexpr (Source::is_integer)
        return static_cast<long double>(static_cast<To>(value)) == exact;
      else if constexpr (Target::is_integer)
        return exact >= Target::lowest() && exact <= Target::max() && value == std::trunc(value);
      else
        return !std::isfinite(value) || std::abs(value) <= Target::max();
    }

    [[noreturn]] void refuseValue(long double value, Number to, std::string const& subject) {
      throw cms::Exception("RuntimeError") << "'" << subject << "' has the value " << std::setprecision(20) << value
                                           << ", which the type " << nameOf(to) << " cannot hold.";
    }

  }  // namespace

  std::size_t numbersIn(Shape const& shape) {
    std::size_t count = 1;
    for (auto const dimension : shape)
      if (__builtin_mul_overflow(count, dimension, &count))
        count = std::numeric_limits<std::size_t>::max();
    return count;
  }

  std::string textOf(Shape const& shape) {
    std::string text;
    for (auto const dimension : shape)
      text.append(text.empty() ? "" : ", ").append(dimension < 0 ? "?" : std::to_string(dimension));
    return '[' + text + ']';
  }

  std::string nameOf(Number type) { return ColumnType{type}.name(); }

  void convert(Number from,
               void const* source,
               std::size_t count,
               Number to,
               void* target,
               std::size_t stride,
               std::string const& subject) {
    visit(from, [&]<class From>(From) {
      visit(to, [&]<class To>(To) {
        for (std::size_t index = 0; index != count; ++index) {
          From const value = static_cast<From const*>(source)[index];
          if (!canHold<To>(value))
            refuseValue(value, to, subject);
          static_cast<To*>(target)[index * stride] = static_cast<To>(value);
        }
      });
    });
  }

}  // namespace septum::internal::inference
