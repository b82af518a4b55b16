#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "FWCore/Framework/interface/detail/ProductType.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    struct KnownTypes {
      std::mutex mutex;
      /// Named only when a job looks one up: most never do.
      std::vector<ProductType const*> unnamed;
      std::unordered_map<std::string, ProductType const*> byName;
    };

    KnownTypes& knownTypes() {
      static KnownTypes types;
      return types;
    }
  }  // namespace

  KnownType::KnownType(ProductType const& type) {
    KnownTypes& types = knownTypes();
    std::lock_guard const lock(types.mutex);
    types.unnamed.push_back(&type);
  }

  ProductType const* findKnownType(std::string const& name) {
    KnownTypes& types = knownTypes();
    std::lock_guard const lock(types.mutex);
    for (ProductType const* type : std::exchange(types.unnamed, {}))
      types.byName.emplace(typeName(*type->info), type);
    auto const found = types.byName.find(name);
    return found == types.byName.end() ? nullptr : found->second;
  }

  std::string_view nextMemberName(std::string_view& names) {
    std::string_view name = names.substr(0, names.find(','));
    names.remove_prefix(std::min(name.size() + 1, names.size()));
    // What follows `this->` or `Base::`.
    name = name.substr(0, name.find_last_not_of(' ') + 1);
    return name.substr(name.find_last_of(" >:") + 1);
  }

}  // namespace septum::internal
