#pragma once

// Makes host collections and objects products that files can store, with no dictionary.

#include "FWCore/Framework/interface/detail/LayoutStructure.h"
#include "FWCore/Framework/interface/detail/ProductType.h"
#include "FWCore/Utilities/interface/Helpers.h"

namespace septum::internal {

  namespace portable {
    /// For `T`, which is a `Base` or adds nothing to one: either `table()`, or else the constant `layout`.
    template <class T, class Base = typename T::SeptumPortable>
    struct Storage;

    /// A class that derives from one and adds members is described by its dictionary, like any other.
    template <class T>
    concept SelfDescribing =
        requires { typename T::SeptumPortable; } && std::is_base_of_v<typename T::SeptumPortable, T> &&
        sizeof(T) == sizeof(typename T::SeptumPortable) && !requires { &T::mergeProduct; } &&
        (std::is_constructible_v<T, ::edm::Uninitialized> || std::is_default_constructible_v<T>);

    /// One that owns nothing.
    template <SelfDescribing T>
    T* makeEmpty(void* place) {
      T* made = nullptr;
      if constexpr (std::is_constructible_v<T, ::edm::Uninitialized>)
        made = place ? ::new (place) T(::edm::kUninitialized) : new T(::edm::kUninitialized);
      else
        made = place ? ::new (place) T() : new T();
      using Base = typename T::SeptumPortable;
      static_cast<Base&>(*made) = Base(::edm::kUninitialized);
      return made;
    }

    template <SelfDescribing T>
    constexpr TypeStructure describeStored() {
      TypeStructure structure{TypeStructure::Kind::Record, &typeid(T), sizeof(T)};
      structure.make = [](void* place) -> void* { return makeEmpty<T>(place); };
      if constexpr (Storage<T>::isTable) {
        structure.kind = TypeStructure::Kind::Table;
        structure.table = &Storage<T>::table;
      } else {
        structure.members = [](std::vector<Member>& members) { members.push_back({"", 0, &Storage<T>::layout}); };
      }
      return structure;
    }
  }  // namespace portable

  /// Only says that the type describes itself.
  template <portable::SelfDescribing T>
  struct TableTraits<T> {
    static TableLayout const& layout();
  };

  template <portable::SelfDescribing T>
  inline constexpr TypeStructure structureOf<T> = portable::describeStored<T>();

  /// A source runs no destructor for a table in an event's store, and a borrowed collection may come to own a buffer.
  template <portable::SelfDescribing T>
  inline constexpr bool fitsInStore<T> = false;

}  // namespace septum::internal
