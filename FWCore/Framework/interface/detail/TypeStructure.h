#pragma once

#include <cstddef>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>

#include "FWCore/Framework/interface/ProductID.h"

// How a type is laid out, as plain data, so that files can store it with no code of its own.
namespace septum::internal {

  struct TypeStructure;
  struct TableLayout;

  /// FWCore/Table defines it for its tables, with `static TableLayout const& layout()`.
  template <class T>
  struct TableTraits;

  struct Member {
    /// Empty for a base class, or a member that stands for the whole.
    std::string_view name;
    std::ptrdiff_t offset;
    TypeStructure const* structure;
  };

  /// A Ref, Ptr or RefProd, as it is stored. The key of a null one is negative.
  struct StoredReference {
    edm::ProductID id;
    long long key;
  };

  struct TypeStructure {
    /// A `Class` is whatever is none of the others: it needs a dictionary.
    enum class Kind : char { Class, Bool, Signed, Unsigned, Floating, Text, List, Record, Table, Reference };
    struct Range {
      void const* data;
      std::size_t size;
    };
    using Visitor = void (*)(void* context, void* element);

    Kind kind;
    std::type_info const* info;
    std::size_t size;
    /// Makes a default value at `place`, or on the heap if that is null. Null if the type has none.
    void* (*make)(void* place) = nullptr;
    /// `mergeProduct`, if the type has it.
    bool (*merge)(void* into, void const* other) = nullptr;

    // A List has `range` if its elements lie end to end, and otherwise `each`.
    TypeStructure const* element = nullptr;
    Range (*range)(void const* list) = nullptr;
    void (*each)(void const* list, Visitor visit, void* context) = nullptr;
    /// Gives it `size` default elements if it can, and returns those that it then has. Null for a view.
    Range (*reset)(void* list, std::size_t size) = nullptr;
    /// Replaces its elements with `size` new ones, which `fill` is given before they go in.
    void (*refill)(void* list, std::size_t size, Visitor fill, void* context) = nullptr;

    void (*members)(std::vector<Member>& members) = nullptr;

    TableLayout const& (*table)() = nullptr;

    /// The type of a pointer to what a Reference leads to: an element, or with `isWhole` a product.
    std::type_info const* referent = nullptr;
    bool isWhole = false;
    StoredReference (*load)(void const* reference) = nullptr;
    /// `cell` is the target product's place in its store. A Ptr takes `element` instead.
    void (*point)(void* reference, StoredReference to, void const* const* cell, void const* element) = nullptr;
  };

  template <class T>
  constexpr TypeStructure describeStructure();

  template <class T>
  inline constexpr TypeStructure structureOf = describeStructure<T>();

  /// Reaches what SEPTUM_MEMBERS declares, though it be private.
  struct StructureAccess {
    /// False for a class that only inherits a declaration: its own members would be lost.
    template <class T>
    static constexpr bool declaresMembers() {
      return requires(T& value, std::vector<Member>& members) {
        requires std::is_same_v<decltype(value.listStoredMembers(members)), T*>;
        requires std::is_default_constructible_v<T>;
      };
    }

    template <class T>
    static void listMembers(std::vector<Member>& members) {
      delete (new T())->listStoredMembers(members);
    }
  };

  /// Specialised for each class of reference, with the `Target` that it leads to, and `isWhole`, `load` and `point` as
  /// in a TypeStructure.
  template <class T>
  struct StoredAsReference {};

  /// Specialised for a template with SEPTUM_MEMBERS, which describes itself only if its elements do.
  template <class T>
  inline constexpr bool holdsSelfDescribing = true;

  /// Takes the next of the comma-separated `names`.
  std::string_view nextMemberName(std::string_view& names);

  template <class... M>
  void addMembers(std::vector<Member>& members, void const* whole, std::string_view names, M&... values) {
    auto const offsetOf = [whole](void const* value) {
      return static_cast<char const*>(value) - static_cast<char const*>(whole);
    };
    (members.push_back(
         {nextMemberName(names), offsetOf(__builtin_addressof(values)), &structureOf<std::remove_cv_t<M>>}),
     ...);
  }

  /// By name, which needs none of their headers. A user's class that only looks like a container may hold more.
  template <class T>
  constexpr bool isNamed(std::string_view beginning) {
    std::string_view const signature = __PRETTY_FUNCTION__;
    return signature.substr(signature.find("T = ") + 4).starts_with(beginning);
  }

  template <class T>
  concept Growable = requires(T& list) {
    list.get_allocator();
    list.size();
  } && !requires { typename T::traits_type; };

  template <class T>
  constexpr bool isContainer() {
    if constexpr (requires { typename T::value_type; })
      return isNamed<T>("std::array<") || isNamed<T>("std::span<") || isNamed<T>("std::optional<") ||
             isNamed<T>("ROOT::VecOps::RVec<") || (isNamed<T>("std::") && Growable<T>);
    else
      return false;
  }

  template <class T>
  inline constexpr bool isPair = false;
  template <class First, class Second>
  inline constexpr bool isPair<std::pair<First, Second>> = true;

  template <class T>
  constexpr TypeStructure::Kind kindOf() {
    using Kind = TypeStructure::Kind;
    if constexpr (std::is_enum_v<T>)
      return kindOf<std::underlying_type_t<T>>();
    else if constexpr (std::is_same_v<T, bool>)
      return Kind::Bool;
    else if constexpr (std::is_same_v<T, float> || std::is_same_v<T, double>)
      return Kind::Floating;
    else if constexpr (std::is_integral_v<T> || std::is_same_v<T, edm::ProductID>)
      return sizeof(T) > 8 ? Kind::Class : std::is_signed_v<T> ? Kind::Signed : Kind::Unsigned;
    else if constexpr (std::is_same_v<T, std::string>)
      return Kind::Text;
    else if constexpr (std::is_bounded_array_v<T> || isContainer<T>())
      return Kind::List;
    else if constexpr (requires { TableTraits<T>::layout(); })
      return Kind::Table;
    else if constexpr (requires { typename StoredAsReference<T>::Target; })
      return Kind::Reference;
    else if constexpr (isPair<T>)
      return Kind::Record;
    else
      return StructureAccess::declaresMembers<T>() ? Kind::Record : Kind::Class;
  }

  template <class T>
  struct Buildable {
    using type = std::remove_cv_t<T>;
  };
  template <class Key, class Value>
  struct Buildable<std::pair<Key const, Value>> {
    using type = std::pair<Key, Value>;
  };

  template <class List>
  struct ElementOf : Buildable<typename List::value_type> {};
  template <class T, std::size_t size>
  struct ElementOf<T[size]> : Buildable<T> {};

  /// Whether `structureOf<T>` is sure to compile. It is not for a class that nobody has declared for storage, whose
  /// constructor may be one that cannot be instantiated.
  template <class T>
  constexpr bool isSelfDescribing() {
    if constexpr (kindOf<T>() == TypeStructure::Kind::Class)
      return false;
    else if constexpr (kindOf<T>() == TypeStructure::Kind::List)
      return isSelfDescribing<typename ElementOf<T>::type>();
    else if constexpr (isPair<T>)
      return isSelfDescribing<std::remove_cv_t<typename T::first_type>>() &&
             isSelfDescribing<std::remove_cv_t<typename T::second_type>>();
    else
      return holdsSelfDescribing<T>;
  }

  template <class T>
  struct ListFunctions {
    using Element = typename ElementOf<T>::type;
    static constexpr bool isOptional = isNamed<T>("std::optional<");

    static TypeStructure::Range range(void const* address) {
      T const& list = *static_cast<T const*>(address);
      if constexpr (std::is_array_v<T>)
        return {address, std::extent_v<T>};
      else if constexpr (isOptional)
        return {list ? __builtin_addressof(*list) : nullptr, list.has_value()};
      else
        return {list.data(), list.size()};
    }

    static TypeStructure::Range reset(void* address, [[maybe_unused]] std::size_t size) {
      [[maybe_unused]] T& list = *static_cast<T*>(address);
      if constexpr (isOptional)
        size > 0 ? void(list.emplace()) : list.reset();
      else if constexpr (requires { list.reserve(size); })
        list = T(size);  // unlike resize, this never asks the elements to be movable
      return range(address);
    }

    /// A set gives out only constant elements, and the references in them are set after they have been read.
    static void each(void const* list, TypeStructure::Visitor visit, void* context) {
      for (typename T::value_type const& element : *static_cast<T const*>(list))
        visit(context, const_cast<void*>(static_cast<void const*>(__builtin_addressof(element))));
    }

    static void refill(void* address, std::size_t size, TypeStructure::Visitor fill, void* context) {
      T& list = *static_cast<T*>(address);
      for (list.clear(); size > 0; --size) {
        if constexpr (requires { list.emplace_front(); }) {
          fill(context, __builtin_addressof(list.emplace_back()));
        } else {
          Element element{};
          fill(context, __builtin_addressof(element));
          list.insert(list.end(), std::move(element));
        }
      }
    }

    static constexpr void describe(TypeStructure& structure) {
      structure.element = &structureOf<Element>;
      constexpr bool canFill = std::is_default_constructible_v<Element> && !isNamed<T>("std::span<");
      if constexpr (std::is_array_v<T> || isOptional || requires(T& list) { *list.data(); }) {
        structure.range = &range;
        if constexpr (canFill)
          structure.reset = &reset;
      } else {
        structure.each = &each;
        if constexpr (canFill)
          structure.refill = &refill;
      }
    }
  };

  template <class T>
  void listMembersOfPair(std::vector<Member>& members) {
    T sample{};
    addMembers(members, &sample, "first, second", sample.first, sample.second);
  }

  template <class T>
  constexpr void describeReference(TypeStructure& structure) {
    using Stored = StoredAsReference<T>;
    structure.referent = &typeid(typename Stored::Target const*);
    structure.isWhole = Stored::isWhole;
    structure.load = [](void const* reference) { return Stored::load(*static_cast<T const*>(reference)); };
    structure.point = [](void* reference, StoredReference to, void const* const* cell, void const* element) {
      *static_cast<T*>(reference) = to.key < 0 ? T() : Stored::point(to, cell, element);
    };
  }

  template <class T>
  constexpr TypeStructure describeStructure() {
    constexpr TypeStructure::Kind kind = kindOf<T>();
    TypeStructure structure{kind, &typeid(T), sizeof(T)};
    if constexpr (std::is_default_constructible_v<T> && !std::is_array_v<T>)
      structure.make = [](void* place) -> void* { return place ? ::new (place) T() : new T(); };
    if constexpr (requires(T& into, T const& other) { bool{into.mergeProduct(other)}; })
      structure.merge = [](void* into, void const* other) -> bool {
        return static_cast<T*>(into)->mergeProduct(*static_cast<T const*>(other));
      };
    if constexpr (kind == TypeStructure::Kind::List)
      ListFunctions<T>::describe(structure);
    else if constexpr (kind == TypeStructure::Kind::Table)
      structure.table = &TableTraits<T>::layout;
    else if constexpr (kind == TypeStructure::Kind::Reference)
      describeReference<T>(structure);
    else if constexpr (kind == TypeStructure::Kind::Record && !isPair<T>)
      structure.members = &StructureAccess::listMembers<T>;
    else if constexpr (kind == TypeStructure::Kind::Record && std::is_default_constructible_v<T>)
      structure.members = &listMembersOfPair<T>;
    return structure;
  }

}  // namespace septum::internal

/// SEPTUM_MEMBERS, with the names that files use. The parameter's name must hide none of the members.
#define SEPTUM_DETAIL_MEMBERS(names, ...)                                 \
  template <class SeptumList>                                             \
  auto listStoredMembers(SeptumList& septumList) -> decltype(this) {      \
    ::septum::internal::addMembers(septumList, this, names, __VA_ARGS__); \
    return this;                                                          \
  }                                                                       \
  friend struct ::septum::internal::StructureAccess
