#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>

#include "FWCore/CallLog/interface/detail/Layers.h"

// A library logs its calls like this; SEPTUM_LAYER decides which of the lines are written.
//
//   if (septum::logsCalls()) {
//     septum::logTrace("scale", {{"values", values}, {"size", size}, {"factor", factor}});
//     septum::logBench("scale", {{"n", size}, {"factor", factor}});
//   }
namespace septum {

  inline bool logsCalls() { return __builtin_expect(internal::logLayers != 0, false); }

  /// A name with a number, a text or an address. A floating-point number keeps all the digits that it needs.
  class CallArgument {
  public:
    CallArgument(std::string_view name, std::string_view text);
    CallArgument(std::string_view name, char const* text);
    CallArgument(std::string_view name, float number);
    CallArgument(std::string_view name, double number);
    template <class Integer>
      requires std::is_integral_v<Integer>
    CallArgument(std::string_view name, Integer number) : name_(name), value_(std::to_string(number)) {}
    /// Only a pointer to constant characters is taken for a text: cast it to `void const*` if it is none.
    template <class T>
    CallArgument(std::string_view name, T* address) : name_(name), value_(internal::addressText(address)) {}
    CallArgument(std::string_view name, std::nullptr_t) : name_(name), value_(internal::addressText(nullptr)) {}

    std::string const& name() const { return name_; }
    std::string const& value() const { return value_; }

  private:
    std::string name_, value_;
  };

  /// The value of `-r` for a type, as `Benchmark::withPrecision` reads it.
  template <class T>
    requires std::is_same_v<T, float> || std::is_same_v<T, double>
  inline constexpr char const* precisionLetter = std::is_same_v<T, float> ? "s" : "d";

  /// Writes `function name=value ...`, if bit 1 is set.
  void logTrace(std::string_view function, std::initializer_list<CallArgument> arguments);

  /// Writes `septum bench -f benchmark -n value --name value ...`, if bit 2 is set.
  void logBench(std::string_view benchmark, std::initializer_list<CallArgument> options);

}  // namespace septum
