#include "FWCore/Planner/src/LegacyInputs.h"

#include <set>

#include "FWCore/Engine/interface/ColumnSource.h"
#include "FWCore/Planner/interface/TriggerResultInserter.h"

namespace septum::internal {

  namespace {
    std::set<unsigned> modulesVisibleTo(Module const& module, Modules const& modules, Paths const& paths) {
      std::set<unsigned> visible = {modules.front()->id()};
      auto const places = paths.placesOf(module.id());
      for (Place const& place : places) {
        Path const& path = paths.all()[place.path];
        for (unsigned position = 0; position < place.position; ++position)
          visible.insert(path.entries[position].module);
      }
      auto const isOnPath = [&](Module const& other) {
        auto const itsPlaces = paths.placesOf(other.id());
        return !itsPlaces.empty() && !paths.all()[itsPlaces[0].path].isEndPath;
      };
      // Only a module that no Path waits for can wait for all the Paths.
      if (!places.empty() && !isOnPath(module))
        for (auto const& other : modules)
          if (isTriggerResultInserter(*other) || isOnPath(*other))
            visible.insert(other->id());
      // It cannot wait for what follows it on another of its paths.
      for (Place const& place : places)
        for (auto const& later : std::span(paths.all()[place.path].entries).subspan(place.position))
          visible.erase(later.module);
      return visible;
    }

    class LegacyInputs final : public UndeclaredInputs {
    public:
      LegacyInputs(Declarations const& module, std::vector<edm::ProductDescription const*> const& catalog)
          : module_(module), catalog_(catalog) {}

      Input const& find(WantedType type, edm::InputTag const& tag, ProductStore& store) const override {
        auto const request = std::make_shared<Input>(Input{type, tag, store.branch, nullptr, &catalog_});
        request->consumer = module_.description().id();
        // The latest process that has put it wins.
        for (Input const& visible : module_.inputs())
          if (visible.product && request->matches(*visible.product, module_.description().processName()) &&
              (!request->productIn(store) ||
               (visible.productIn(store) && visible.product->record().age < request->product->record().age)))
            request->product = visible.product;
        if (!request->product && store.origin)
          static_cast<EventBlock const*>(store.origin)->fetchColumn(*request, store);
        store.keepExtra(nullptr, request);
        return *request;
      }

    private:
      Declarations const& module_;
      std::vector<edm::ProductDescription const*> const& catalog_;
    };
  }  // namespace

  void allowUndeclaredInputs(Module& module,
                             Modules const& modules,
                             Paths const& paths,
                             std::vector<edm::ProductDescription const*> const& catalog) {
    auto const producers = modulesVisibleTo(module, modules, paths);
    std::vector<Input> inputs;
    for (auto const* product : catalog)
      if (producers.contains(product->record().producer) && !product->record().isColumn) {
        inputs.push_back({{product->record().type->info}, {}, product->branchType(), product});
        inputs.back().isOptional = true;
      }
    module.legacyInputs = std::make_unique<LegacyInputs>(module.declared, catalog);
    module.declared.allowUndeclared(*module.legacyInputs, inputs);
  }

}  // namespace septum::internal
