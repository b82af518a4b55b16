#include "FWCore/Input/plugins/ColumnProducts.h"

#include <algorithm>

#include "FWCore/DataSets/interface/Ledger.h"
#include "FWCore/Input/plugins/WantedColumns.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  ProductRecord ColumnProducts::recordOf(ProductType const& type, std::string const& name) const {
    auto const& source = declarer_.description();
    ProductRecord record{{&type}, source.id(), source.moduleLabel(), name, source.processName(), source.moduleName()};
    record.isColumn = true;
    return record;
  }

  bool ColumnProducts::mayStoreColumns(KeepRules const& outputCommands) const {
    std::vector types{textType(1), textType(2)};
    for (unsigned depth = 0; depth <= 2; ++depth)
      for (auto number = static_cast<int>(Number::Bool); number <= static_cast<int>(Number::Double); ++number)
        types.push_back({static_cast<Number>(number), depth});
    return std::ranges::any_of(types, [&](ColumnType type) {
      edm::ProductDescription const column(recordOf(naturalType(type), {}));
      return outputCommands.mayKeepOtherInstances(column) && inputCommands_.mayKeepOtherInstances(column);
    });
  }

  void ColumnProducts::prepareFor(InputDemand demand) {
    bool const mayStore =
        std::ranges::any_of(demand.outputCommands, [this](auto* rules) { return mayStoreColumns(*rules); });
    stored_.prepareFor(std::move(demand), mayStore, reader_);
  }

  std::vector<ProductRecord> ColumnProducts::offerColumns() {
    std::vector<ProductRecord> records;
    auto const offer = [&](std::string const& name, std::optional<ColumnType> type) {
      auto record = recordOf(naturalType(type), name);
      if (inputCommands_.keeps(edm::ProductDescription(record)) && offered_.emplace(name, record.type).second)
        records.push_back(std::move(record));
    };
    if (InputSurvey const* const survey = stored_.survey())
      for (auto const& column : survey->columns())
        offer(column.name, column.type);
    else if (InputFile const* const file = reader_.file())
      for (auto const& name : file->columnNames())
        if (!stored_.owns(name))
          offer(name, file->find(name).value_or(ColumnDescription{}).type);
    return records;
  }

  std::string ColumnProducts::whyDropped(ColumnProduct const& product, InputFile const* file) const {
    for (auto const& request : product.requests()) {
      if (request.name == weightColumn && !dataSets().empty())
        continue;
      auto const& name = file ? file->nameOf(request) : request.name;
      auto const stored = file ? file->find(name) : std::nullopt;
      if (!inputCommands_.keeps(
              edm::ProductDescription(recordOf(naturalType(stored ? stored->type : request.type), name))))
        return "The source's inputCommands drop the column '" + name + "'.";
    }
    return {};
  }

  void ColumnProducts::columnWanted(Input& input, edm::ModuleDescription const& consumer) {
    auto const& name = input.tag.instance();
    auto const* const file = reader_.file();
    if (WantedTable const* const table = WantedTable::behind(input.type)) {
      auto const& columns = table->request.columns;
      auto const schema = schemaInFile(table->request, name, file);
      if (!schema) {
        input.whyMissing = file->explainMissing(columnInFile(name, '_', columns.empty() ? "" : columns.front().name));
        return;
      }
      input.type = {tableTypeOf(*schema).info, nullptr, &tableTypeOf(*schema)};
    }
    WantedType wanted = input.type;
    // A module that watches products asks for what it was shown, and does not describe it.
    if (auto const offer = offered_.find(name); offer != offered_.end() && *offer->second->info == *wanted.info)
      wanted.described = offer->second;
    auto product = ColumnProduct::of(wanted, name, file);
    if (!product) {
      // A name that is no column may be a product that an earlier job stored.
      if (file && file->find(name) && *input.type.info != typeid(UnsupportedColumn))
        file->refuse(name, typeName(*input.type.info));
      return;
    }
    input.whyMissing = whyDropped(*product, file);
    if (!input.whyMissing.empty())
      return;
    if (auto const [known, isNew] = declared_.try_emplace({*product->type().info, name}, outputs_.size()); !isNew) {
      if (!input.isOptional)
        outputs_[known->second].consumer = &consumer;
      return;
    }
    declarer_.output(product->type(), name, edm::Transition::Event);
    auto const declared = declarer_.outputs();
    declared.back().record().isColumn = true;
    outputs_.push_back({std::move(*product), declared.size() - 1, &consumer});
  }

  void ColumnProducts::requestColumns() {
    auto const recordOf = [this](Output const& output) { return &declarer_.outputs()[output.index].record(); };
    std::erase_if(outputs_, [&](Output const& output) { return recordOf(output)->readers == 0; });
    auto const isOptional = [&](Output const& output) {
      return recordOf(output)->readers == recordOf(output)->optionalReaders;
    };
    for (auto& output : outputs_) {
      output.place = *recordOf(output);
      try {
        for (auto request : output.product.requests()) {
          request.isOptional |= isOptional(output);
          output.positions.push_back(reader_.request(request));
        }
      } catch (cms::Exception& error) {
        if (output.product.requests().front().name == weightColumn && dataSets().empty())
          error << "\nOnly a source with dataSets gives weights.";
        error.addContext("Finding the inputs of " + output.consumer->moduleName() + "/'" +
                         output.consumer->moduleLabel() + "'");
        throw;
      }
    }
  }

  void ColumnProducts::allowLateProducts(std::set<unsigned> const& cells) {
    for (auto& output : outputs_)
      output.isLate = cells.contains(output.place.cell);
  }

  void ColumnProducts::place(Chunk const& chunk,
                             std::vector<PlacedProduct>& early,
                             std::vector<PlacedProduct>& late) const {
    std::vector<Column const*> columns;
    for (auto const& output : outputs_) {
      columns.clear();
      for (auto const position : output.positions)
        columns.push_back(chunk.columns[position]);
      (output.isLate ? late : early)
          .push_back({{output.product, columns, chunk}, output.place, output.place.type->inlineSize != 0});
    }
  }

  ColumnProducts::Undeclared& ColumnProducts::undeclared(Input const& request, InputFile const& file) {
    auto const& name = request.tag.instance();
    auto const [found, isNew] = undeclared_.try_emplace({*request.type.info, name});
    auto& [product, description, whyMissing] = found->second;
    if (isNew) {
      product = ColumnProduct::of(request.type, name, &file);
      if (product) {
        description.emplace(recordOf(product->type(), name));
        whyMissing = whyDropped(*product, &file);
      }
    }
    return found->second;
  }

  void ColumnProducts::fetchColumn(Input& request, Chunk const& chunk, std::size_t row, ProductStore& event) {
    auto const& source = declarer_.description();
    if (request.tag.label() != source.moduleLabel())
      return;
    std::scoped_lock const lock{undeclaredMutex_};
    if (fetchedFrom_ != chunk.file)
      if (auto const earlier = std::exchange(fetchedFrom_, chunk.file))
        earlier->closeAgain();
    auto& [product, description, whyMissing] = undeclared(request, *chunk.file);
    request.whyMissing = whyMissing;
    if (!product || !description || !whyMissing.empty() || !request.matches(*description, source.processName()))
      return;
    std::vector<Column const*> columns;
    for (auto const& wanted : product->requests()) {
      auto found = chunk.columnsOnDemand.find(wanted);
      if (found == chunk.columnsOnDemand.end()) {
        // Old code asks whether a handle is valid, to tell data from simulation.
        if (auto const& name = chunk.file->nameOf(wanted); !wanted.isOptional && !chunk.file->find(name)) {
          request.whyMissing = chunk.file->explainMissing(name);
          return;
        }
        Column column{wanted.type};
        chunk.file->readOnDemand(wanted, chunk.firstEntry, chunk.size, column);
        found = chunk.columnsOnDemand.emplace(wanted, std::move(column)).first;
      }
      columns.push_back(&found->second);
    }
    request.product = &*description;
    auto& bound = chunk.productsOnDemand[&*product];
    if (!bound)
      bound = std::make_shared<ColumnProduct::InChunk>(*product, columns, chunk);
    if (void const* const made = static_cast<ColumnProduct::InChunk const*>(bound.get())->make(nullptr, row))
      request.fetched = event.keepExtra(nullptr, {made, product->type().deleteFromHeap});
  }

}  // namespace septum::internal
