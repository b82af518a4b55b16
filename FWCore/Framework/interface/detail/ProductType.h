#pragma once

#include <cstddef>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <vector>

#include "FWCore/Framework/interface/ProductID.h"
#include "FWCore/Framework/interface/detail/TypeStructure.h"

namespace septum::internal {

  /// One element of a collection, and where it lives.
  struct Element {
    void const* address;
    edm::ProductID id;
    std::size_t key;
  };

  /// What the framework knows of a product's type, as plain data.
  struct ProductType {
    std::type_info const* info;
    /// The room that it takes in a store; 0 if it goes on the heap.
    std::size_t inlineSize;
    /// Null if there is nothing to do.
    void (*destroyInline)(void const*);
    void (*deleteFromHeap)(void const*);
    /// Both null unless it is a collection. The type is that of a pointer to a constant element.
    std::type_info const* elementInfo = nullptr;
    void (*listElements)(void const* product, edm::ProductID id, std::vector<Element>& elements) = nullptr;
    /// Null unless the type describes itself. A dictionary may still do so.
    TypeStructure const* structure = nullptr;
    /// Such a product is never stored, and never missed: its type has `using SeptumTransient = void`.
    bool isTransient = false;
  };

  inline constexpr std::size_t storeAlignment = 16;

  template <class T>
  inline constexpr bool fitsInStore = sizeof(T) <= 256 && alignof(T) <= storeAlignment;

  template <class Derived, class T>
  class ElementReference;
  template <class Derived, class T>
  T const* referentOf(ElementReference<Derived, T> const*);

  /// A View of it shows what its elements refer to.
  template <class T>
  concept ReferenceCollection = requires(T const& collection, typename T::value_type const* element) {
    internal::referentOf(element);
    collection.begin() != collection.end();
  };

  template <class T>
  concept ValueCollection = requires(T const& collection) {
    collection.begin() != collection.end();
    requires std::is_same_v<decltype(*collection.begin()), typename T::value_type const&>;
  };

  template <class T>
  void listElementsOf(void const* product, edm::ProductID id, std::vector<Element>& elements) {
    for (auto const& element : *static_cast<T const*>(product)) {
      if constexpr (ReferenceCollection<T>)
        elements.push_back({element.get(), element.id(), element.key()});
      else
        elements.push_back({__builtin_addressof(element), id, elements.size()});
    }
  }

  template <class T>
  constexpr ProductType describeProductType() {
    ProductType type{&typeid(T), fitsInStore<T> ? sizeof(T) : 0, nullptr,
                     [](void const* product) { delete static_cast<T const*>(product); }};
    if constexpr (!std::is_trivially_destructible_v<T>)
      type.destroyInline = [](void const* product) { static_cast<T const*>(product)->~T(); };
    if constexpr (ReferenceCollection<T> || ValueCollection<T>) {
      type.listElements = &listElementsOf<T>;
      if constexpr (ReferenceCollection<T>)
        type.elementInfo = &typeid(typename T::value_type::element_type const*);
      else
        type.elementInfo = &typeid(typename T::value_type const*);
    }
    if constexpr (requires { typename T::SeptumTransient; })
      type.isTransient = true;
    else if constexpr (isSelfDescribing<T>())
      type.structure = &structureOf<T>;
    return type;
  }

  template <class T>
  inline constexpr ProductType productTypeOf = describeProductType<T>();

  /// Lets `findKnownType` find a type that has a structure, from when its library is loaded.
  struct KnownType {
    explicit KnownType(ProductType const& type);
  };

  template <class T>
  inline KnownType const knownType{productTypeOf<T>};

  /// Null unless `T` describes itself. Any library that uses this makes the type known.
  template <class T>
  constexpr ProductType const* announceType() {
    if constexpr (isSelfDescribing<T>() && !requires { typename T::SeptumTransient; }) {
      [[maybe_unused]] KnownType const* const instantiated = &knownType<T>;
      return &productTypeOf<T>;
    } else {
      return nullptr;
    }
  }

  /// By `typeName`; null if no loaded library has announced it.
  ProductType const* findKnownType(std::string const& name);

}  // namespace septum::internal
