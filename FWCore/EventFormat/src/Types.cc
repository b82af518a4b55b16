#include "FWCore/EventFormat/interface/Types.h"

#include <algorithm>
#include <bit>
#include <map>
#include <mutex>
#include <stdexcept>

#include "FWCore/Framework/interface/MergeableCounter.h"
#include "FWCore/Framework/interface/TriggerResults.h"
#include "FWCore/Framework/interface/detail/Dictionary.h"
#include "FWCore/RuntimeTables/interface/RuntimeSchema.h"
#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    // The codec has a case for the first, and files can then be joined without the modules that made the second.
    DictionaryEntry<edm::TriggerResults> const triggerResultsEntry;
    DictionaryEntry<edm::MergeableCounter> const counterEntry;

    ProductType const* findInDictionaries(std::string const& name) {
      if (ProductType const* const type = findKnownType(name))
        return type;
      for (auto const& dictionary : pluginNames(dictionaryCategory))
        findPlugin(dictionaryCategory, dictionary);
      return findKnownType(name);
    }

    std::mutex menusMutex;
    std::map<std::uint64_t, edm::TriggerNames> menus;
  }  // namespace

  TypeStructure const* findStructure(ProductType const& type) {
    return type.structure ? type.structure : findClass(*type.info);
  }

  TypeStructure const* findClass(std::type_info const& type) {
    ProductType const* const known = findInDictionaries(typeName(type));
    return known && *known->info == type ? known->structure : nullptr;
  }

  ProductType const* findStoredType(std::string const& name, std::string const& plugin) {
    if (ProductType const* const type = findRuntimeTable(name))
      return type;
    if (ProductType const* const type = findInDictionaries(name))
      return type;
    // A module that reads a table names its type, and the plugin might bring a GPU's whole runtime with it.
    if (name.starts_with("septum::Table<") || name.starts_with("PortableHostCollection<") ||
        name.starts_with("PortableHostObject<"))
      return nullptr;
    for (char const* const category : {moduleCategory, sourceCategory})
      try {
        if (pluginExists(category, plugin))
          findPlugin(category, plugin);
      } catch (cms::Exception const&) {
        return nullptr;  // the job may well not need it, and can still copy the product
      }
    return findKnownType(name);
  }

  void addMenu(Menu const& menu) {
    std::lock_guard const lock(menusMutex);
    menus.try_emplace(menu.id, menu.paths);
  }

  std::uint64_t menuIdOf(edm::TriggerNames const& names) {
    thread_local std::vector<std::uint64_t> added;
    auto const id = std::bit_cast<std::uint64_t>(names.parameterSetID());
    if (std::ranges::find(added, id) == added.end()) {
      addMenu({id, names.triggerNames()});
      added.push_back(id);
    }
    return id;
  }

  edm::TriggerNames const& menuWithId(std::uint64_t id) {
    std::lock_guard const lock(menusMutex);
    auto const found = menus.find(id);
    if (found == menus.end())
      throw std::runtime_error("the file lacks the names of its Paths");
    return found->second;
  }

  std::vector<Menu> allMenus() {
    std::lock_guard const lock(menusMutex);
    std::vector<Menu> all;
    all.reserve(menus.size());
    for (auto const& [id, names] : menus)
      all.push_back({id, names.triggerNames()});
    return all;
  }

}  // namespace septum::internal
