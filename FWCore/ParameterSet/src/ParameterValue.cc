// The table of parameter types, and their values as Python text.

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>
#include <initializer_list>

#include "FWCore/ParameterSet/interface/Parameter.h"

namespace septum::internal {
  namespace {
    std::string numbers(std::initializer_list<unsigned long long> values) {
      std::string text;
      for (auto const value : values) {
        text += (text.empty() ? "" : ", ") + std::to_string(value);
      }
      return text;
    }

    std::string arguments(bool value) { return value ? "True" : "False"; }
    std::string arguments(int value) { return std::to_string(value); }
    std::string arguments(unsigned value) { return std::to_string(value); }
    std::string arguments(long long value) { return std::to_string(value); }
    std::string arguments(unsigned long long value) { return std::to_string(value); }
    std::string arguments(std::string const& value) { return pythonString(value); }
    std::string arguments(edm::InputTag const& tag) { return pythonString(tag.encode()); }
    std::string arguments(edm::FileInPath const& file) { return pythonString(file.relativePath()); }
    std::string arguments(edm::EventID const& id) { return numbers({id.run(), id.luminosityBlock(), id.event()}); }
    std::string arguments(edm::LuminosityBlockID const& id) { return numbers({id.run(), id.luminosityBlock()}); }

    std::string arguments(edm::ESInputTag const& tag) {
      return pythonString(tag.module()) + ", " + pythonString(tag.data());
    }

    std::string arguments(edm::EventRange const& range) {
      return arguments(range.startEventID()) + ", " + arguments(range.endEventID());
    }

    std::string arguments(edm::LuminosityBlockRange const& range) {
      return numbers({range.startRun(), range.startLumi(), range.endRun(), range.endLumi()});
    }

    std::string arguments(double value) {
      std::array<char, 32> digits{};
      std::string const text{digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value).ptr};
      if (!std::isfinite(value)) {
        return "float('" + text + "')";
      }
      return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
    }

    template <class T>
    std::string indentedArguments(T const& value, unsigned) {
      return arguments(value);
    }

    std::string indentedArguments(edm::ParameterSet const& pset, unsigned indent) {
      std::vector<std::string> lines;
      for (auto const& parameter : ParameterAccess::all(pset)) {
        auto const value = pythonValue(parameter->value, parameter->tracked, indent + pythonIndent);
        lines.push_back(pythonKeyword(parameter->name, value));
      }
      return pythonLines(lines, indent);
    }

    template <class T>
    std::string indentedArguments(std::vector<T> const& list, unsigned indent) {
      constexpr bool plain = std::is_arithmetic_v<T> || std::is_same_v<T, std::string>;
      std::string text;
      for (T const& item : list) {
        text += text.empty() ? "" : ", ";
        if constexpr (plain || std::is_same_v<T, edm::InputTag>) {
          text += arguments(item);
        } else {
          text += pythonType(parameterType<T>(), true) + '(' + indentedArguments(item, indent) + ')';
        }
      }
      return text;
    }

    template <class T>
    constexpr ParameterType describeType(char const* name) {
      return {
          name, [](void const* value) -> void const* { return new T(*static_cast<T const*>(value)); },
          [](void const* value) { delete static_cast<T const*>(value); },
          [](void const* value, unsigned indent) { return indentedArguments(*static_cast<T const*>(value), indent); }};
    }
  }  // namespace

#define SEPTUM_DEFINE_PARAMETER_TYPE(name, Type) \
  constinit ParameterType const ParameterTypeOf<Type>::type = describeType<Type>(#name);
  SEPTUM_PARAMETER_TYPES(SEPTUM_DEFINE_PARAMETER_TYPE)
#undef SEPTUM_DEFINE_PARAMETER_TYPE

  ParameterValue::ParameterValue(ParameterType const* type, void const* value) : type_{type} {
    if (value != nullptr) {
      value_.reset(type->copy(value), type->destroy);
    }
  }
  ParameterValue::ParameterValue(ParameterValue const&) noexcept = default;
  ParameterValue& ParameterValue::operator=(ParameterValue const&) noexcept = default;
  ParameterValue::~ParameterValue() = default;
  ParameterValue ParameterValue::of(char const* text) { return of(std::string{text}); }

  std::string pythonType(ParameterType const* type, bool tracked) {
    return std::string{tracked ? "cms." : "cms.untracked."} + type->name;
  }

  std::string pythonArguments(ParameterValue const& value, unsigned indent) {
    return value.type()->arguments(value.address(), indent);
  }

  std::string pythonValue(ParameterValue const& value, bool tracked, unsigned indent) {
    return pythonType(value.type(), tracked) + '(' + pythonArguments(value, indent) + ')';
  }

  std::string pythonString(std::string_view text) {
    constexpr std::string_view hexDigits = "0123456789abcdef";
    std::string literal = "'";
    for (char const character : text) {
      auto const code = static_cast<unsigned char>(character);
      if (character == '\'' || character == '\\') {
        literal += {'\\', character};
      } else if (code < ' ') {
        literal += {'\\', 'x', hexDigits[code / 16], hexDigits[code % 16]};
      } else {
        literal += character;
      }
    }
    return literal + '\'';
  }

  bool isPythonName(std::string_view name) {
    constexpr std::string_view keywords =
        " False None True and as assert async await break class continue def del elif else except finally for from "
        "global if import in is lambda nonlocal not or pass raise return try while with yield ";
    auto const isWordCharacter = [](unsigned char code) { return code == '_' || (code < 128 && std::isalnum(code)); };
    return !name.empty() && (name.front() < '0' || name.front() > '9') &&
           std::all_of(name.begin(), name.end(), isWordCharacter) &&
           keywords.find(' ' + std::string{name} + ' ') == std::string_view::npos;
  }

  std::string pythonKeyword(std::string_view name, std::string const& value) {
    return isPythonName(name) ? std::string{name} + " = " + value : "**{" + pythonString(name) + ": " + value + '}';
  }

  std::string pythonLines(std::vector<std::string> const& arguments, unsigned indent) {
    std::string text;
    for (auto const& argument : arguments) {
      text += '\n' + std::string(indent + pythonIndent, ' ') + argument + ',';
    }
    return text.empty() ? text : text + '\n' + std::string(indent, ' ');
  }
}  // namespace septum::internal
