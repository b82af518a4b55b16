#include "FWCore/Planner/interface/Catalog.h"

#include <algorithm>
#include <set>
#include <typeindex>

#include "FWCore/Engine/interface/ColumnSource.h"
#include "FWCore/Framework/interface/InputSource.h"
#include "FWCore/Planner/interface/Failures.h"
#include "FWCore/Planner/interface/SetupCall.h"
#include "FWCore/Planner/src/LegacyInputs.h"
#include "FWCore/RuntimeTables/interface/WantedTable.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    template <class Action>
    void onBehalfOf(Module& module, Action&& action) {
      SetupCall const call(module.description());
      try {
        action();
      } catch (...) {
        std::rethrow_exception(
            withContext(std::current_exception(), {"Finding the inputs of " + describe(module.description())}));
      }
    }

    /// A part of an alias's rule.
    std::string textIn(edm::ParameterSet const& rule, char const* name) {
      return rule.exists(name) ? rule.getParameter<std::string>(name) : "*";
    }

    /// A watcher takes whatever there is, so a file may lack what it consumes.
    template <class Show>
    void showToWatchers(Module& module, Show const& show) {
      std::size_t const before = module.declared.inputs().size();
      onBehalfOf(module, [&] { std::ranges::for_each(module.declared.watchers(), show); });
      for (Input& input : module.declared.inputs().subspan(before))
        input.isOptional = true;
    }

    /// A column belongs to no process, so that a reference into it also holds in a skim.
    edm::ProductID idOf(edm::ProductDescription const& product) {
      ProductRecord const& record = product.record();
      std::uint64_t hash = 14695981039346656037U + product.branchType();  // FNV-1a
      for (unsigned char const letter :
           join({record.type->info->name(), record.label, record.instance, record.isColumn ? "" : record.process}, ":"))
        hash = (hash ^ letter) * 1099511628211U;
      return {static_cast<unsigned>(hash), static_cast<unsigned>(hash >> 32) | 1U};
    }

    void prepareSource(Modules const& modules, std::vector<edm::ParameterSet> const& aliases, long long maxEvents) {
      auto* const source = dynamic_cast<ColumnSource*>(&modules.front()->copyFor(0));
      if (!source)
        return;
      InputDemand demand;
      demand.maxEvents = maxEvents;
      for (auto const& module : modules)
        demand.ownLabels.insert(module->label());
      for (auto const& alias : aliases)
        demand.ownLabels.insert(alias.getParameter<std::string>("@module_label"));
      for (auto const& module : modules) {
        if (module->outputCommands)
          demand.outputCommands.push_back(module->outputCommands.get());
        else
          demand.takesUnnamed |= module->type.isLegacy || !module->declared.watchers().empty();
        for (Input const& input : module->declared.inputs())
          if (auto const& process = input.tag.process();
              !input.tag.label().empty() && process != edm::InputTag::kCurrentProcess &&
              (process.empty() ? !demand.ownLabels.contains(input.tag.label())
                               : process != module->description().processName()))
            demand.earlierInputs.push_back(input);
      }
      onBehalfOf(*modules.front(), [&] { source->prepareFor(std::move(demand)); });
    }

    void askSource(Modules const& modules) {
      Module& source = *modules.front();
      std::set<std::tuple<edm::BranchType, std::type_index, std::string>> known;
      for (auto const& product : source.declared.outputs())
        if (product.moduleLabel() == source.label())
          known.emplace(product.branchType(), *product.record().type->info, product.productInstanceName());
      auto* const columns = dynamic_cast<ColumnSource*>(&source.copyFor(0));
      for (auto const& module : modules)
        for (Input& input : module->declared.inputs()) {
          std::tuple const wanted{input.branch, std::type_index(*input.type.info), input.tag.instance()};
          if ((input.branch != edm::InEvent && !columns) || input.tag.label() != source.label() ||
              known.contains(wanted))
            continue;
          bool const hasFallback = &input != &module->declared.inputs().back() && (&input + 1)->isFallback;
          onBehalfOf(*module, [&] {
            if (!columns && !WantedTable::behind(input.type)) {
              known.insert(wanted);
              static_cast<edm::InputSource&>(source.copyFor(0)).productWanted(*input.type.info, input.tag.instance());
            } else if (columns && !hasFallback) {
              columns->columnWanted(input, module->description());
            }
          });
        }
    }

    /// The labels and instances that a tag may stand for: its own, or those behind an alias.
    std::vector<edm::InputTag> originalsOf(edm::InputTag const& tag, std::vector<edm::ParameterSet> const& aliases) {
      std::vector originals{tag};
      for (auto const& alias : aliases)
        if (alias.getParameter<std::string>("@module_label") == tag.label())
          for (auto const& label : alias.getParameterNamesForType<std::vector<edm::ParameterSet>>())
            for (auto const& rule : alias.getParameterSetVector(label)) {
              std::string const from = textIn(rule, "fromProductInstance"), to = textIn(rule, "toProductInstance");
              if (to == "*" ? from == "*" || from == tag.instance() : to == tag.instance())
                originals.emplace_back(label, to == "*" ? tag.instance() : from == "*" ? "" : from);
            }
      return originals;
    }

    /// Tells modules whose tables have no C++ type which types they are read as.
    void askTableMakers(Modules const& modules, std::vector<edm::ParameterSet> const& aliases) {
      std::unordered_map<std::string, TableMaker*> makers;
      for (auto const& module : modules)
        if (auto* const maker = dynamic_cast<TableMaker*>(&module->copyFor(0)))
          makers.emplace(module->label(), maker);
      if (makers.empty())
        return;
      for (auto const& module : modules)
        for (Input const& input : module->declared.inputs()) {
          auto const* const structure = input.type.described ? input.type.described->structure : nullptr;
          auto const& process = input.tag.process();
          if (!structure || structure->kind != TypeStructure::Kind::Table || input.branch != edm::InEvent ||
              (!process.empty() && process != edm::InputTag::kCurrentProcess &&
               process != module->description().processName()))
            continue;
          for (auto const& original : originalsOf(input.tag, aliases))
            if (auto const maker = makers.find(original.label()); maker != makers.end())
              onBehalfOf(*module, [&] { maker->second->tableWanted(input, original.instance()); });
        }
    }
  }  // namespace

  Catalog::Catalog(Modules const& modules,
                   Paths const& paths,
                   std::vector<edm::ParameterSet> const& aliases,
                   long long maxEvents)
      : pathCount_(paths.all().size()) {
    prepareSource(modules, aliases, maxEvents);
    offerColumns(modules);
    askSource(modules);
    askTableMakers(modules, aliases);
    for (auto const& module : modules)
      for (auto& product : module->declared.outputs())
        place(product);
    placeColumns();
    for (auto const& alias : aliases)
      addAlias(alias);

    for (auto const& module : modules) {
      settleWantedTables(*module, modules);
      connect(*module);
    }

    // The arrays have stopped growing, so they can now be pointed into.
    unsigned const* inputs = inputCells_.data();
    ProductPlace const* outputs = outputPlaces_.data();
    for (auto const& module : modules) {
      module->declared.connect(inputs, outputs);
      inputs += module->ports().inputCount;
      outputs += module->ports().outputCount;
      if (module->type.isLegacy)
        allowUndeclaredInputs(*module, modules, paths, all_);
    }
  }

  void Catalog::offerColumns(Modules const& modules) {
    auto* const source = dynamic_cast<ColumnSource*>(&modules.front()->copyFor(0));
    if (!source || std::ranges::all_of(modules, [](auto const& m) { return m->declared.watchers().empty(); }))
      return;
    for (auto& record : source->offerColumns())
      columns_.emplace_back(std::move(record));
    for (auto const& module : modules)
      showToWatchers(*module, [&](auto const& watcher) { std::ranges::for_each(columns_, watcher); });
  }

  void Catalog::placeColumns() {
    for (auto& column : columns_)
      for (auto const* product : byLabel_[column.moduleLabel()])
        if (product->productInstanceName() == column.productInstanceName() && product->branchType() == edm::InEvent &&
            product->unwrappedTypeID() == column.unwrappedTypeID() && product->record().isColumn)
          column.record() = product->record();
  }

  void Catalog::settleWantedTables(Module& module, Modules const& modules) {
    for (Input& input : module.declared.inputs())
      if (WantedTable const* const wanted = WantedTable::behind(input.type))
        onBehalfOf(module, [&] {
          if (auto const* const product =
                  settle(input, byLabel_[input.tag.label()], module.description().processName()))
            wanted->maker = dynamic_cast<TableMaker const*>(&modules[product->record().producer]->copyFor(0));
        });
  }

  void Catalog::connect(Module& module) {
    Declarations& declared = module.declared;
    std::size_t const outputCount = declared.outputs().size();
    showToWatchers(module, [&](auto const& watcher) {
      for (auto const* product : all_)
        if (!product->record().isColumn)
          watcher(*product);
    });
    if (declared.outputs().size() != outputCount)
      throw edm::Exception(edm::errors::UnimplementedFeature)
          << describe(module.description()) << " calls produces() from callWhenNewProductsRegistered: not supported.";
    declared.close();

    for (Input& input : declared.inputs()) {
      resolve(module, input);
      if (input.isFallback && (&input - 1)->product)
        input = {input.type, input.tag, input.branch, nullptr, &all_, true};
      input.consumer = module.id();
      inputCells_.push_back(input.product ? input.product->record().cell : 0);
    }
  }

  void Catalog::place(edm::ProductDescription& product) {
    ProductRecord& record = product.record();
    std::size_t& used = storageSize_[product.branchType()];
    record.cell = static_cast<unsigned>(outputPlaces_.size() + 1);
    record.id = record.id.isValid() ? record.id : idOf(product);
    record.offset = static_cast<unsigned>(used);
    used += (record.type->inlineSize + storeAlignment - 1) / storeAlignment * storeAlignment;
    outputPlaces_.push_back(record);
    byBranch_[product.branchType()].push_back(&record);
    list(product);
  }

  void Catalog::list(edm::ProductDescription const& product) {
    all_.push_back(&product);
    byLabel_[product.moduleLabel()].push_back(&product);
  }

  void Catalog::addAlias(edm::ParameterSet const& alias) {
    auto const label = alias.getParameter<std::string>("@module_label");
    for (auto const& original : alias.getParameterNamesForType<std::vector<edm::ParameterSet>>()) {
      auto candidates = byLabel_[original];
      std::erase_if(candidates, [](auto const* product) { return product->record().age > 0; });
      for (auto const& rule : alias.getParameterSetVector(original)) {
        std::string const type = textIn(rule, "type");
        std::string const from = textIn(rule, "fromProductInstance"), to = textIn(rule, "toProductInstance");
        std::size_t const before = aliases_.size();
        std::vector<std::string> offered;
        for (auto const* product : candidates) {
          offered.push_back(product->friendlyClassName() + " '" + product->productInstanceName() + "'");
          if ((type != "*" && type != product->friendlyClassName()) ||
              (from != "*" && from != product->productInstanceName()))
            continue;
          ProductRecord record = product->record();
          record.label = label;
          record.instance = to == "*" ? record.instance : to;
          list(aliases_.emplace_back(std::move(record)));
        }
        // An alias of a module that is not scheduled is harmless, until it is read.
        if (aliases_.size() == before && !candidates.empty())
          throw edm::Exception(edm::errors::Configuration)
              << "The EDAlias '" << label << "' wants the type " << type << " with the instance '" << from << "' from '"
              << original << "', which has " << join(offered) << '.';
      }
    }
  }

  void Catalog::resolve(Module& module, Input& input, unsigned leastAge) const {
    input.catalog = &all_;
    auto const candidates = byLabel_.find(input.tag.label());
    if (candidates == byLabel_.end())
      return;
    std::string const& process = module.description().processName();
    // The latest process wins; for a View, so does a collection of exactly its type.
    auto const rankOf = [&](edm::ProductDescription const& product) {
      bool const isExact = !input.type.viewOf || *product.record().type->elementInfo == *input.type.viewOf;
      return isExact - 2 * static_cast<int>(product.record().age);
    };
    edm::ProductDescription const* rival = nullptr;
    for (auto const* product : candidates->second) {
      if (product->record().age < leastAge || !input.matches(*product, process) ||
          (input.product && rankOf(*product) < rankOf(*input.product)))
        continue;
      rival = input.product && rankOf(*product) == rankOf(*input.product) ? input.product : nullptr;
      input.product = product;
    }
    // A column that is read in two forms gives the same View from both.
    if (rival && !rival->record().isColumn)
      throw edm::Exception(edm::errors::Configuration)
          << describe(module.description()) << " consumes " << typeName(*input.type.info) << " '" << input.tag.encode()
          << "', which could be the " << rival->className() << " or the " << input.product->className()
          << " of that name.";
    if (!input.product || candidates->second.size() == 1)
      return;
    Input earlier{input.type, input.tag, input.branch};
    resolve(module, earlier, input.product->record().age + 1);
    if (earlier.product)
      input.earlier = std::make_shared<Input>(std::move(earlier));
  }

  void Catalog::countReaders(Modules const& modules) {
    // By cell, which an alias shares with its original.
    struct Readers {
      unsigned all = 0, fallback = 0, optional = 0;
    };
    std::vector<Readers> counts(outputPlaces_.size() + 1);
    for (auto const& module : modules)
      for (Input const& input : module->declared.inputs())
        for (auto const* each = &input; each && each->product && !module->isDropped(); each = each->earlier.get()) {
          Readers& readers = counts[each->product->record().cell];
          ++readers.all;
          readers.fallback += input.isFallback;
          readers.optional += input.isOptional;
        }
    auto const note = [&](auto&& products) {
      for (auto& product : products) {
        ProductRecord& record = product.record();
        record.readers = counts[record.cell].all;
        record.fallbackReaders = counts[record.cell].fallback;
        record.optionalReaders = counts[record.cell].optional;
      }
    };
    for (auto const& module : modules)
      note(module->declared.outputs());
    note(aliases_);
  }

  std::unique_ptr<ProductStore> Catalog::makeStore(edm::BranchType branch) const {
    auto store = std::make_unique<ProductStore>(branch, cellCount(), storageBytes(branch));
    store->paths.resize(branch == edm::InEvent ? pathCount_ : 0);
    return store;
  }

  void Catalog::clear(ProductStore& store) const {
    store.clearExtras();
    for (auto const* record : byBranch_[store.branch])
      store.erase(*record);
  }

}  // namespace septum::internal
