#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "FWCore/ParameterSet/interface/ParameterSetfwd.h"
#include "FWCore/Utilities/interface/FileInPath.h"
#include "FWCore/Utilities/interface/Identifiers.h"
#include "FWCore/Utilities/interface/InputTag.h"

// Every type that a parameter can have, as X(name in a configuration, C++ type).
#define SEPTUM_PARAMETER_TYPES(X)                                  \
  X(bool, bool)                                                    \
  X(int32, int)                                                    \
  X(uint32, unsigned)                                              \
  X(int64, long long)                                              \
  X(uint64, unsigned long long)                                    \
  X(double, double)                                                \
  X(string, std::string)                                           \
  X(InputTag, edm::InputTag)                                       \
  X(ESInputTag, edm::ESInputTag)                                   \
  X(FileInPath, edm::FileInPath)                                   \
  X(EventID, edm::EventID)                                         \
  X(LuminosityBlockID, edm::LuminosityBlockID)                     \
  X(EventRange, edm::EventRange)                                   \
  X(LuminosityBlockRange, edm::LuminosityBlockRange)               \
  X(PSet, edm::ParameterSet)                                       \
  X(vint32, std::vector<int>)                                      \
  X(vuint32, std::vector<unsigned>)                                \
  X(vint64, std::vector<long long>)                                \
  X(vuint64, std::vector<unsigned long long>)                      \
  X(vdouble, std::vector<double>)                                  \
  X(vstring, std::vector<std::string>)                             \
  X(VInputTag, std::vector<edm::InputTag>)                         \
  X(VESInputTag, std::vector<edm::ESInputTag>)                     \
  X(VEventID, std::vector<edm::EventID>)                           \
  X(VLuminosityBlockID, std::vector<edm::LuminosityBlockID>)       \
  X(VEventRange, std::vector<edm::EventRange>)                     \
  X(VLuminosityBlockRange, std::vector<edm::LuminosityBlockRange>) \
  X(VPSet, std::vector<edm::ParameterSet>)

namespace septum::internal {
  /// Stands for one parameter type. There is one object a type, in the library, so types compare by address.
  struct ParameterType {
    char const* name;
    void const* (*copy)(void const* value);
    void (*destroy)(void const* value);
    /// The arguments that build the value in Python; lines after the first start with `indent` blanks.
    std::string (*arguments)(void const* value, unsigned indent);
  };

  template <class T>
  struct ParameterTypeOf;

#define SEPTUM_DECLARE_PARAMETER_TYPE(name, Type) \
  template <>                                     \
  struct ParameterTypeOf<Type> {                  \
    static ParameterType const type;              \
  };
  SEPTUM_PARAMETER_TYPES(SEPTUM_DECLARE_PARAMETER_TYPE)
#undef SEPTUM_DECLARE_PARAMETER_TYPE

  template <class T>
  concept IsParameterType = requires { ParameterTypeOf<T>::type; };

  template <class T>
  ParameterType const* parameterType() {
    using Plain = std::remove_cv_t<T>;
    static_assert(IsParameterType<Plain>,
                  "a parameter is a bool, int, unsigned, long long, unsigned long long, double, std::string, InputTag, "
                  "ESInputTag, FileInPath, event or lumi ID or range, or ParameterSet, or a std::vector of them");
    return &ParameterTypeOf<Plain>::type;
  }

  /// An immutable value of a parameter type, or only the type. Copies share the value.
  class ParameterValue {
  public:
    explicit ParameterValue(ParameterType const* type = nullptr, void const* value = nullptr);
    ParameterValue(ParameterValue const&) noexcept;
    ParameterValue& operator=(ParameterValue const&) noexcept;
    ~ParameterValue();

    template <class T>
    static ParameterValue of(T const& value) {
      return ParameterValue{parameterType<T>(), &value};
    }
    static ParameterValue of(char const* text);

    ParameterType const* type() const { return type_; }
    void const* address() const { return value_.get(); }
    bool hasValue() const { return address() != nullptr; }

    template <class T>
    bool is() const {
      return type_ == parameterType<T>();
    }
    template <class T>
    T const& as() const {
      return *static_cast<T const*>(address());
    }

  private:
    ParameterType const* type_;
    std::shared_ptr<void const> value_;
  };

  template <class T>
  inline constexpr bool isStdArray = requires {
    typename T::value_type;
    std::tuple_size<T>::value;
  };

  void requireLength(std::string_view name, std::size_t length, std::size_t wanted);

  struct ParameterAccess;
}  // namespace septum::internal
