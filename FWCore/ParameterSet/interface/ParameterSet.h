#pragma once

#include <array>
#include <iosfwd>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "FWCore/ParameterSet/interface/ParameterSetID.h"
#include "FWCore/ParameterSet/interface/ParameterSetfwd.h"
#include "FWCore/ParameterSet/interface/detail/ParameterValue.h"
#include "FWCore/Utilities/interface/Exception.h"

namespace edm {
  /// Named, typed values. Copies are cheap and independent; any number of threads may read one set.
  /// Asking for a missing parameter, or with the wrong type or trackedness, throws `Configuration`.
  class ParameterSet {
  public:
    ParameterSet() noexcept;
    ParameterSet(ParameterSet const&) noexcept;
    ParameterSet(ParameterSet&&) noexcept;
    ParameterSet& operator=(ParameterSet const&) noexcept;
    ParameterSet& operator=(ParameterSet&&) noexcept;
    ~ParameterSet();

    /// `std::array<T, N>` reads a list of exactly N values.
    template <class T>
    T getParameter(std::string_view name) const {
      return get<T>(name, true);
    }
    template <class T>
    T getUntrackedParameter(std::string_view name) const {
      return get<T>(name, false);
    }
    template <class T>
    T getUntrackedParameter(std::string_view name, T const& fallback) const {
      return exists(name) ? get<T>(name, false) : fallback;
    }

    ParameterSet const& getParameterSet(std::string_view name) const;
    ParameterSet const& getUntrackedParameterSet(std::string_view name) const;
    ParameterSet getUntrackedParameterSet(std::string_view name, ParameterSet const& fallback) const;
    VParameterSet const& getParameterSetVector(std::string_view name) const;
    VParameterSet const& getUntrackedParameterSetVector(std::string_view name) const;
    VParameterSet getUntrackedParameterSetVector(std::string_view name, VParameterSet const& fallback) const;

    bool empty() const;
    bool exists(std::string_view name) const;
    template <class T>
    bool existsAs(std::string_view name, bool tracked = true) const {
      return existsAs(name, septum::internal::parameterType<T>(), tracked);
    }

    /// Names come in alphabetical order.
    std::vector<std::string> getParameterNames() const;
    template <class T>
    std::vector<std::string> getParameterNamesForType(bool tracked = true) const {
      return namesOf(septum::internal::parameterType<T>(), tracked);
    }
    /// These two append to `names` and return its new size.
    std::size_t getParameterSetNames(std::vector<std::string>& names, bool tracked = true) const;
    std::size_t getParameterSetVectorNames(std::vector<std::string>& names, bool tracked = true) const;

    /// Adding replaces any parameter of that name.
    template <class T>
    void addParameter(std::string_view name, T const& value) {
      set(name, septum::internal::ParameterValue::of(value), true);
    }
    template <class T>
    void addUntrackedParameter(std::string_view name, T const& value) {
      set(name, septum::internal::ParameterValue::of(value), false);
    }
    void copyFrom(ParameterSet const& other, std::string_view name);
    /// Adds all parameters of `other`, none of which may exist here.
    void augment(ParameterSet const& other);
    void copyForModify(ParameterSet const& other) { *this = other; }
    void eraseSimpleParameter(std::string_view name);

    ParameterSet trackedPart() const;
    ParameterSetID id() const;
    /// There is nothing to register: `id()` always works, and a set can always be changed.
    ParameterSet const& registerIt() { return *this; }
    bool isRegistered() const { return true; }

    /// The set as Python text.
    std::string dump(unsigned indent = 0) const;
    /// The tracked part as Python text.
    std::string toString() const;

  private:
    friend struct septum::internal::ParameterAccess;
    using Type = septum::internal::ParameterType;

    template <class T>
    T get(std::string_view name, bool tracked) const {
      if constexpr (septum::internal::isStdArray<T>) {
        auto const& list = stored<std::vector<typename T::value_type>>(name, tracked);
        std::remove_cv_t<T> array{};
        septum::internal::requireLength(name, list.size(), array.size());
        for (std::size_t i = 0; i != array.size(); ++i) {
          array[i] = list[i];
        }
        return array;
      } else {
        return stored<T>(name, tracked);
      }
    }
    template <class T>
    T const& stored(std::string_view name, bool tracked) const {
      return *static_cast<T const*>(read(name, septum::internal::parameterType<T>(), tracked));
    }

    void const* read(std::string_view name, Type const*, bool tracked) const;
    bool existsAs(std::string_view name, Type const*, bool tracked) const;
    std::vector<std::string> namesOf(Type const*, bool tracked) const;
    void set(std::string_view name, septum::internal::ParameterValue const&, bool tracked);

    struct Storage;
    std::shared_ptr<Storage> storage_;
  };

  /// Compares the tracked parts.
  bool operator==(ParameterSet const&, ParameterSet const&);
  std::ostream& operator<<(std::ostream&, ParameterSet const&);
}  // namespace edm
