#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

// Small things that plugins take from CMSSW's utility headers.

#define LIKELY(condition) (__builtin_expect(static_cast<bool>(condition), true))
#define UNLIKELY(condition) (__builtin_expect(static_cast<bool>(condition), false))

// Notes for CMSSW's static analyzer.
#define CMS_THREAD_SAFE
#define CMS_THREAD_GUARD(...)
#define CMS_SA_ALLOW

// Versions matter only to stored classes.
#define CMS_CLASS_VERSION(version)

using cms_int8_t = signed char;
using cms_uint8_t = unsigned char;
using cms_int16_t = short;
using cms_uint16_t = unsigned short;
using cms_int32_t = int;
using cms_uint32_t = unsigned int;
using cms_int64_t = long long;
using cms_uint64_t = unsigned long long;

namespace edm {

  /// Selects the constructor that leaves an object empty, in a class that has no default one.
  struct Uninitialized {};
  inline constexpr Uninitialized kUninitialized;

  /// Goes by the bits, so that it also works with -ffast-math.
  template <class T>
  constexpr bool isFinite(T value) {
    if constexpr (std::is_integral_v<T>) {
      return true;
    } else {
      constexpr std::uint64_t exponent = 0x7ffULL << 52;
      return (std::bit_cast<std::uint64_t>(static_cast<double>(value)) & exponent) != exponent;
    }
  }

  template <class T>
  constexpr bool isNotFinite(T value) {
    return !isFinite(value);
  }

  /// The results of `function` for each element, such as a token for each tag.
  template <class T, class Function>
  auto vector_transform(std::vector<T> const& elements, Function function) {
    std::vector<std::remove_cvref_t<std::invoke_result_t<Function&, T const&>>> results;
    results.reserve(elements.size());
    for (auto const& element : elements)
      results.push_back(function(element));
    return results;
  }

  /// A pointer whose target is constant wherever the pointer is.
  template <class Pointer>
  class propagate_const {
  public:
    using element_type = std::remove_reference_t<decltype(*std::declval<Pointer&>())>;

    propagate_const() = default;
    template <class Other>
      requires std::is_constructible_v<Pointer, Other>
    propagate_const(Other&& pointer) : pointer_(std::forward<Other>(pointer)) {}
    propagate_const(propagate_const&&) = default;
    propagate_const& operator=(propagate_const&&) = default;

    element_type* get() { return pointer_ ? &*pointer_ : nullptr; }
    element_type const* get() const { return pointer_ ? &*pointer_ : nullptr; }
    element_type* operator->() { return get(); }
    element_type const* operator->() const { return get(); }
    element_type& operator*() { return *pointer_; }
    element_type const& operator*() const { return *pointer_; }
    operator element_type*() { return get(); }
    operator element_type const*() const { return get(); }

    friend Pointer& get_underlying(propagate_const& wrapper) { return wrapper.pointer_; }
    friend Pointer const& get_underlying(propagate_const const& wrapper) { return wrapper.pointer_; }

  private:
    Pointer pointer_{};
  };

}  // namespace edm
