#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "FWCore/Framework/interface/Members.h"
#include "FWCore/Framework/interface/detail/ProductType.h"

namespace edm {
  class TriggerNames;
}

// Finds what is needed to store a type, or to bring it back. Any thread may call these.
namespace septum::internal {

  /// From the type itself or from a dictionary; null if neither describes it.
  TypeStructure const* findStructure(ProductType const& type);

  /// The description of a class from a dictionary; null if there is none.
  TypeStructure const* findClass(std::type_info const& type);

  /// A type that has a structure; null if it is unknown here. `plugin` made such a product, and is loaded if need be.
  ProductType const* findStoredType(std::string const& name, std::string const& plugin);

  /// The elements of a list that has been made for reading a file into. A Range is const, as the elements of
  /// `std::optional<T const>` are, though they too must be filled.
  inline void* elementsToFill(TypeStructure::Range const& range) { return const_cast<void*>(range.data); }

  /// The Paths of a process. Each event's TriggerResults are stored with the id of one.
  struct Menu {
    std::uint64_t id = 0;
    std::vector<std::string> paths;
    SEPTUM_MEMBERS(id, paths);
  };

  void addMenu(Menu const& menu);
  /// Adds it if it is new.
  std::uint64_t menuIdOf(edm::TriggerNames const& names);
  /// It lasts as long as the process. Throws if it was never added.
  edm::TriggerNames const& menuWithId(std::uint64_t id);
  std::vector<Menu> allMenus();

}  // namespace septum::internal
