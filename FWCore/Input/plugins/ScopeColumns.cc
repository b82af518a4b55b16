#include "FWCore/Input/plugins/ScopeColumns.h"

#include <algorithm>

#include "FWCore/Engine/interface/UntypedAccess.h"
#include "FWCore/EventFormat/interface/EventFile.h"
#include "FWCore/Input/src/FileCoverage.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    /// All the entries of `items`, as one list.
    Column asOneList(Column const& items, ColumnType type) {
      Column list{type};
      unsigned const depth = items.type().depth;
      list.addList(0, items.entries());
      for (unsigned level = 0; level != depth; ++level)
        list.addBounds(level + 1, items.offsets(level), items.items(level));
      appendNumbers(list, items.numbers<std::byte>(), items.items(depth), sizeOf(type.element));
      return list;
    }
  }  // namespace

  void ScopeColumns::want(Input const& input) {
    auto const& name = input.tag.instance();
    auto product = ColumnProduct::of(input.type, name, nullptr);
    if (!product || product->isTable() || std::ranges::any_of(outputs_, [&](Output const& known) {
          return known.branch == input.branch && known.request().name == name &&
                 *known.product.type().info == *product->type().info;
        }))
      return;
    source_.output(product->type(), name,
                   input.branch == edm::InRun ? edm::Transition::BeginRun : edm::Transition::BeginLuminosityBlock);
    source_.outputs().back().record().isColumn = true;
    outputs_.push_back({std::move(*product), input.branch, static_cast<unsigned>(source_.outputs().size() - 1)});
  }

  void ScopeColumns::read(EventReader const& reader) {
    auto const recordOf = [this](Output const& output) { return &source_.outputs()[output.index].record(); };
    std::erase_if(outputs_, [&](Output const& output) { return recordOf(output)->readers == 0; });
    std::set<std::string> offered[edm::NumBranchTypes];
    for (std::size_t position = 0; position != reader.paths().size() && !outputs_.empty(); ++position) {
      std::optional<InputFile> events;
      std::optional<EventFile> file;
      try {
        file.emplace(events.emplace(reader.paths()[position], options_.treeName));
      } catch (edm::Exception const&) {
        if (options_.skipBadFiles)
          continue;
        throw;
      }
      for (Output& output : outputs_) {
        ScopeTableReader const& table = file->scopes(output.branch);
        offered[output.branch].insert(table.inputColumns.begin(), table.inputColumns.end());
        add(output, table, reader.dataSetOf(position));
      }
    }
    for (Output const& output : outputs_)
      if (output.values.empty() && recordOf(output)->readers != recordOf(output)->optionalReaders) {
        std::vector const names(offered[output.branch].begin(), offered[output.branch].end());
        throw edm::Exception(edm::errors::ProductNotFound)
            << "No input file has the column '" << output.request().name << "' in its " << tableNames[output.branch]
            << '.' << didYouMean(output.request().name, names);
      }
  }

  void ScopeColumns::add(Output& output, ScopeTableReader const& table, unsigned dataSet) {
    if (table.entries() == 0)
      return;
    ColumnRequest request = output.request();
    Column* values = nullptr;
    if (std::ranges::count(table.inputColumns, request.name) != 0) {
      auto const stored = table.describe(request.name).type;
      request.type.depth -= stored && stored->depth + 1 == request.type.depth;
      values = &output.values.emplace_back(request.type);
      // As they are stored, with the sums of a partial entry erased.
      table.table->open(request).read(0, table.entries(), *values);
    }
    auto const ids = idsIn(table.table, output.branch);
    auto const isFromInput = table.areFromInput();
    for (std::size_t row = 0; row != ids.size(); ++row)
      if (isFromInput[row])
        output.entries[{dataSet, ids[row]}].push_back({values && !values->isNull(row) ? values : nullptr, row});
  }

  bool ScopeColumns::hasLumiProducts() const { return std::ranges::count(outputs_, edm::InLumi, &Output::branch) != 0; }

  Column ScopeColumns::join(Output const& output, std::vector<Entry> const& entries, edm::EventID const& id) {
    auto const refusal = [&] {
      return edm::Exception(edm::errors::ProductNotFound)
             << "The input has " << entries.size() << " entries for run " << id.run()
             << (output.branch == edm::InLumi ? "'s lumi " + std::to_string(id.luminosityBlock()) : "") << ", and ";
    };
    ColumnRequest const& request = output.request();
    if (!std::ranges::all_of(entries, [&](Entry const& entry) {
          return entry.values && entry.values->type() == entries.front().values->type();
        }))
      throw refusal() << "not all have the same kind of value in the column '" << request.name << "'.";
    Column items{entries.front().values->type()};
    for (auto const& [values, row] : entries)
      items.append(*values, row, 1);
    if (items.type() != request.type)
      return asOneList(items, request.type);
    if (entries.size() > 1)
      throw refusal() << "only you know how their values of '" << request.name << "' combine. Consume it as "
                      << ColumnType{request.type.element, request.type.depth + 1, request.type.isText}.name()
                      << ", which has them all.";
    return items;
  }

  void ScopeColumns::put(ProductAccess const& scope, unsigned dataSet) const {
    ProductStore& store = storeOf(scope);
    edm::EventID const id = scopeId(store.branch, {store.identity.run(), store.identity.luminosityBlock(), 0});
    for (Output const& output : outputs_) {
      auto const found = output.branch == store.branch ? output.entries.find({dataSet, id}) : output.entries.end();
      if (found == output.entries.end() || std::ranges::none_of(found->second, &Entry::values))
        continue;
      // A span points into it.
      auto const column = std::make_shared<Column const>(join(output, found->second, id));
      store.keepExtra(nullptr, column);
      ColumnProduct::InChunk const product(output.product, {column.get()}, Chunk());
      UntypedAccess(scope).put(output.index, [&](void* place) { return const_cast<void*>(product.make(place, 0)); });
    }
  }

}  // namespace septum::internal
