#pragma once

#include <cstddef>
#include <vector>

#include "FWCore/Framework/interface/detail/ProductType.h"
#include "FWCore/PluginManager/interface/detail/Registry.h"
#include "FWCore/Utilities/interface/Helpers.h"

// What the code uses that the build writes from a package's classes.h and classes_def.xml.
namespace septum::internal {

  /// Its plugins have no maker: loading one makes its types known.
  inline constexpr char const* dictionaryCategory = "Dictionary";

  /// Makes a type known that cannot describe itself. `members` is given for a class, and not for a container.
  template <class T>
  class DictionaryEntry {
  public:
    explicit DictionaryEntry(void (*members)(std::vector<Member>&) = nullptr) {
      if (members && structure_.kind == TypeStructure::Kind::Class) {
        structure_.kind = TypeStructure::Kind::Record;
        structure_.members = members;
      }
      // The last test leaves out a constructor that takes anything.
      if constexpr (!std::is_default_constructible_v<T> && std::is_constructible_v<T, edm::Uninitialized> &&
                    !std::is_constructible_v<T, Member>)
        structure_.make = [](void* place) -> void* {
          return place ? ::new (place) T(edm::kUninitialized) : new T(edm::kUninitialized);
        };
      if constexpr (std::is_destructible_v<T> && !std::is_abstract_v<T>)
        type_ = productTypeOf<T>;
      type_.structure = &structure_;
      KnownType const known(type_);
    }
    DictionaryEntry(DictionaryEntry const&) = delete;
    DictionaryEntry& operator=(DictionaryEntry const&) = delete;

  private:
    TypeStructure structure_ = structureOf<T>;
    ProductType type_{&typeid(T), 0, nullptr, nullptr};
  };

  /// These stand in for what cannot be stored, so that the message names it.
  namespace unstorable {
    struct BitFieldOrReference {};
    struct UnnamedMember {};
    struct VirtualBase {};
  }  // namespace unstorable

  template <class T>
  Member dictionaryMember(char const* name, std::size_t offset) {
    return {name, static_cast<std::ptrdiff_t>(offset), &structureOf<std::remove_cv_t<T>>};
  }

  /// `Base` must not be virtual. It may be private, hence the cast in C's style.
  template <class Derived, class Base>
  Member dictionaryBase() {
    std::vector<char> const room(sizeof(Derived) + alignof(Derived));
    char const* const derived = room.data() + (-reinterpret_cast<std::size_t>(room.data()) % alignof(Derived));
    auto const* const base = (Base const*)reinterpret_cast<Derived const*>(derived);
    return {"", reinterpret_cast<char const*>(base) - derived, &structureOf<Base>};
  }

}  // namespace septum::internal

/// In a template over the class `T`, with the list `members`.
#define SEPTUM_DICTIONARY_MEMBER(name)                                                \
  if constexpr (requires { &T::name; })                                               \
    members.push_back(dictionaryMember<decltype(T::name)>(#name, offsetof(T, name))); \
  else                                                                                \
    members.push_back(dictionaryMember<BitFieldOrReference>(#name, 0))
