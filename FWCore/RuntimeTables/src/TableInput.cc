#include "FWCore/RuntimeTables/src/TableInput.h"

#include <algorithm>

#include "FWCore/RuntimeTables/interface/TableModule.h"
#include "FWCore/RuntimeTables/src/BatchResults.h"

namespace septum::internal {

  namespace {
    /// The same events as a range of the source; without a block if they are not consecutive there.
    BatchPart asRange(BatchPart const& part) {
      if (part.block)
        return part;
      ProductStore const& first = *part.stores[0];
      for (unsigned position = 0; position != part.size; ++position)
        if (part.stores[position]->origin != first.origin ||
            part.stores[position]->positionInOrigin != first.positionInOrigin + position)
          return {};
      return {part.size, nullptr, static_cast<EventBlock const*>(first.origin), first.positionInOrigin};
    }
  }  // namespace

  TableInput::TableInput(Declarations& declarations, edm::InputTag const& tag, TableRequest request)
      : declarations_(declarations),
        wanted_(std::move(request)),
        index_(Token(declarations.input(wanted_.type(), tag, edm::InEvent)).index()) {}

  void TableInput::resolve() {
    if (!input().product) {
      std::string const general = whyNotFound(&input())->message();
      edm::Exception error(edm::errors::ProductNotFound);
      // Its first line would name a C++ type, of which there is none.
      error << "The job has no table, number or list of numbers with the tag '" << input().tag.encode() << "'."
            << general.substr(std::min(general.find('\n'), general.size()));
      if (input().tag.label() != "source")
        error << "\nA file's own columns have tags such as 'source:Jet' and 'source:MET_pt'.";
      throw error;
    }
    ProductRecord const& record = input().product->record();
    RuntimeSchema const stored = schemaOf(*record.type).value();
    RuntimeSchema const& delivered = match_.emplace(stored, wanted_.request, input().tag).schema;
    defaults_ = &tableTypeOf(delivered).structure->table();
    cell_ = record.cell;
    isColumn_ = record.isColumn;
    isFromBatches_ = dynamic_cast<TableModule const*>(wanted_.maker) != nullptr;
    auto const& columns = wanted_.request.columns;
    mayBeAbsent_ = !columns.empty() && std::ranges::all_of(columns, [](auto const& each) { return !!each.fallback; });
    checksOneRow_ = delivered.hasOneRow && !stored.hasOneRow;
  }

  BatchTable TableInput::gather(Batch const& batch) const {
    TableJoiner joiner(match_.value(), *defaults_, static_cast<unsigned>(batch.size()));
    auto const parts = batch.parts();
    auto part = parts.begin();
    std::size_t done = 0;
    for (; part != parts.end(); done += part++->size) {
      if (addInBulk(*part, joiner))
        continue;
      if (!part->stores)
        break;
      for (unsigned position = 0; position != part->size; ++position)
        addEvent(*part->stores[position], joiner);
    }

    // The events of a range have to be given stores, which is done for all of the batch.
    if (std::size_t position = 0, endOfPart = done; part != parts.end()) {
      bool isAdded = true;
      batch.forEachEvent([&](edm::Event const& event) {
        if (position++ == endOfPart) {
          isAdded = addInBulk(*part, joiner);
          endOfPart += part++->size;
        }
        if (!isAdded)
          addEvent(storeOf(event), joiner);
      });
    }

    BatchTable table = joiner.finish();
    if (checksOneRow_)
      requireOneRowEach(table, batch);
    return table;
  }

  bool TableInput::addInBulk(BatchPart const& part, TableJoiner& joiner) const {
    for (auto const& [state, first] : part.earlier)
      if (auto const* const results = dynamic_cast<BatchResults const*>(state))
        for (BatchResults::Product const& product : results->products)
          if (product.place.cell == cell_) {
            joiner.add(product.table, first, part.size);
            return true;
          }

    BatchPart const range = isColumn_ ? asRange(part) : BatchPart{};
    std::vector<TableStretch> stretches;
    if (!range.block || !range.block->findTable(cell_, range.firstInBlock, range.size, stretches))
      return false;
    auto const* const shared = dynamic_cast<SharedBlock const*>(range.block);
    std::shared_ptr<void const> const owner = shared ? shared->weak_from_this().lock() : nullptr;
    for (TableStretch const& stretch : stretches)
      joiner.add(stretch, owner);
    return true;
  }

  void TableInput::addEvent(ProductStore const& store, TableJoiner& joiner) const {
    for (Input const* answer = &input(); answer; answer = answer->earlier.get())
      if (void const* const product = answer->productIn(store))
        return joiner.add(product, *answer->product->record().type->structure);
    if (mayBeAbsent_)
      return joiner.addAbsent();
    edm::Exception error(edm::errors::ProductNotFound);
    error << "The product '" << input().tag.encode() << "' is missing in " << store.identity.whole().id() << ".\n";
    if (isColumn_)
      throw error << "The input file holds a null there.";
    throw error << "Module '" << input().product->moduleLabel()
                << "' declares it, but has not put it: a filter kept it from running, or it ran and put nothing.";
  }

  void TableInput::requireOneRowEach(BatchTable const& table, Batch const& batch) const {
    std::int64_t const* const offsets = table.offsets.get();
    for (unsigned event = 0; event != table.events; ++event)
      if (offsets[event + 1] != event + 1)
        throw edm::Exception(edm::errors::ProductNotFound)
            << "The product '" << input().tag.encode() << "' is read as one row for each event, but has "
            << offsets[event + 1] - offsets[event] << " in " << batch.event(event).id() << '.';
  }

}  // namespace septum::internal
