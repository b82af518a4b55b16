#include "FWCore/Output/plugins/NanoAODEvents.h"

#include <algorithm>
#include <map>
#include <set>

#include "FWCore/EventFormat/interface/ProductReader.h"
#include "FWCore/Output/plugins/NanoAODCounters.h"
#include "FWCore/Table/interface/detail/TableLayout.h"

namespace septum::internal {

  namespace {
    std::string dropCommandFor(edm::ProductDescription const& product) {
      return "'drop *_" + product.moduleLabel() + '_' + product.productInstanceName() + '_' +
             (product.record().isColumn ? "*" : product.processName()) + "'";
    }

    /// Whether its leaves are the columns of one collection: it is a table, or a list of records.
    bool isCollection(Leaves const& leaves) {
      return leaves.front().path.starts_with('_') || leaves.front().path.starts_with("[].");
    }

    [[noreturn]] void refuseLengths(std::string const& counter,
                                    std::string const& one,
                                    std::int64_t itsLength,
                                    std::string const& other,
                                    std::int64_t otherLength) {
      throw cms::Exception("NanoAODOutputModule")
          << "The collection that '" << counter << "' counts has a length of " << itsLength << " in " << one
          << ", but of " << otherLength << " in " << other << ". If these do not belong together, give one of them "
          << "another name in branchNames, or drop it.";
    }
  }  // namespace

  class NanoAODEvents::Builder {
  public:
    Builder(NanoAODEvents& events, Leaves const& leaves, NanoAODNames const& names, InputColumns const* input)
        : events_(events), leaves_(leaves), names_(names) {
      for (std::size_t leaf = 0; leaf != firstEventDetail; ++leaf)
        wanted_.push_back({{leaves[leaf].path, {}, leaves[leaf].type.element, leaf}, nullptr});
      if (!input)
        return;
      for (auto const& column : input->columns()) {
        notes_.emplace(column.name, &column.notes);
        if (column.type)
          counters_.addColumn(column.name, *column.type, column.notes);
      }
    }

    void addColumn(TableContent::Placement const& placed) {
      edm::ProductDescription const& column = *placed.product;
      auto const known = notes_.find(column.productInstanceName());
      ColumnNotes const notes = known == notes_.end() ? ColumnNotes{} : *known->second;
      ColumnType const type = leaves_[placed.firstLeaf].type;
      Branch branch{names_.nameOf(column), notes.title, type.element, placed.firstLeaf};
      if (type.depth == 0)
        numberGroups_.insert(branch.name.substr(0, branch.name.rfind('_') + 1));
      else if (notes.counter.empty() || names_.isRenamed(column))
        branch.counter = counters_.ofList(branch.name, true);
      else
        branch.counter = branchNameFor(notes.counter);
      wanted_.push_back({branch, &column, placed.presenceLeaf});
    }

    void addProduct(TableContent::Placement const& placed, KeepRules const& outputCommands) {
      edm::ProductDescription const& product = *placed.product;
      std::string const name = names_.nameOf(product);
      auto const branchNames = names_.branchesOf(product);
      bool const isWhole = isCollection(leavesOf(product));
      bool const hasOneRow = names_.hasOneRow(product) ||
                             (isWhole && numberGroups_.contains(name + '_') && !counters_.hasCollection(name));
      auto const* const structure =
          unknownLeavesOf(*product.record().type) ? nullptr : product.record().type->structure;
      if (placed.presenceLeaf)
        events_.presences_.push_back({*placed.presenceLeaf, describe(product)});
      for (std::size_t index = 0; index != branchNames.size(); ++index) {
        if (!outputCommands.keepsBranch(product, branchNames[index]))
          continue;
        ColumnType const type = leaves_[placed.firstLeaf + index].type;
        Branch branch{branchNames[index], {}, type.element, placed.firstLeaf + index};
        if (structure && structure->table)
          branch.arrayLength = structure->table().columns[index].arrayLength;
        if (type.depth > 0 && hasOneRow)
          events_.listsOfOne_.push_back({branch.leaf, describe(product)});
        else if (type.depth > 0)
          branch.counter = isWhole ? counters_.ofCollection(name)
                                   : counters_.ofList(branch.name, branch.name == name && names_.isRenamed(product));
        wanted_.push_back({branch, &product});
      }
    }

    void finish() {
      for (Wanted const& each : wanted_)
        if (!each.branch.counter.empty())
          joinCollection(each);
      for (Wanted const& each : wanted_) {
        if (isCounter(each))
          continue;
        if (auto const& counter = each.branch.counter; !counter.empty() && written_.insert(counter).second)
          add(counters_.branchOf(counter, each.branch.leaf), each.product);
        add(each.branch, each.product);
        if (each.presenceLeaf)
          add({"has_" + each.branch.name, presenceTitle(each.branch.name), Number::Bool, *each.presenceLeaf},
              each.product);
      }
    }

  private:
    struct Wanted {
      Branch branch;
      /// Null for the id.
      edm::ProductDescription const* product;
      /// For a column that some events lack.
      std::optional<std::size_t> presenceLeaf = {};
    };

    void joinCollection(Wanted const& list) {
      auto const [known, isNew] = positions_.try_emplace(list.branch.counter, events_.collections_.size());
      if (isNew)
        events_.collections_.push_back({list.branch.counter, {}});
      events_.collections_[known->second].lists.push_back({list.branch.leaf, describe(*list.product)});
      if (list.product->record().isColumn)
        countersOfInput_.insert(list.branch.counter);
    }

    /// Whether it is the input's counter of lists that are written. Counters are made anew, so that they are also right
    /// for a collection that has replaced the input's, and where a file has none.
    bool isCounter(Wanted const& each) {
      Branch const& branch = each.branch;
      auto const position = positions_.find(branch.name);
      if (position == positions_.end() || !each.product || !each.product->record().isColumn ||
          !branch.counter.empty() || !isInteger(branch.type))
        return false;
      if (countersOfInput_.contains(branch.name) && !each.presenceLeaf)
        events_.collections_[position->second].stated = {branch.leaf, describe(*each.product)};
      return true;
    }

    void add(Branch branch, edm::ProductDescription const* product) {
      if (auto const [other, isNew] = owners_.try_emplace(branch.name, product); !isNew)
        throw edm::Exception(edm::errors::Configuration)
            << "The branch '" << branch.name << "' would be written both for "
            << (other->second ? describe(*other->second) : "the event's id") << " and for " << describe(*product)
            << ". Give one of them another name in branchNames, or end outputCommands with "
            << dropCommandFor(other->second ? *other->second : *product) << '.';
      if (std::string title = names_.titleOf(branch.name); !title.empty())
        branch.title = std::move(title);
      events_.branches_.push_back(std::move(branch));
    }

    NanoAODEvents& events_;
    Leaves const& leaves_;
    NanoAODNames const& names_;
    NanoAODCounters counters_;
    std::map<std::string, ColumnNotes const*> notes_;
    /// The beginnings, such as `MET_`, of the plain numbers that are kept.
    std::set<std::string> numberGroups_;
    std::vector<Wanted> wanted_;
    /// Of the collections, by their counters.
    std::map<std::string, std::size_t> positions_;
    std::set<std::string> countersOfInput_, written_;
    std::map<std::string, edm::ProductDescription const*> owners_;
  };

  NanoAODEvents::NanoAODEvents(TableContent const& content,
                               NanoAODNames const& names,
                               KeepRules const& outputCommands,
                               InputColumns const* input) {
    Builder builder(*this, content.leaves(), names, input);
    std::vector<edm::ProductDescription const*> products;
    for (auto const& placed : content.placements()) {
      products.push_back(placed.product);
      if (placed.product->record().isColumn)
        builder.addColumn(placed);
      else
        builder.addProduct(placed, outputCommands);
    }
    builder.finish();
    std::vector<std::string> branchNames;
    std::ranges::transform(branches_, std::back_inserter(branchNames), &Branch::name);
    names.requireUsed(products, branchNames);
  }

  void NanoAODEvents::check(Column const* columns) const {
    std::size_t const entry = columns->entries() - 1;
    auto const lengthOf = [&](Source const& list) -> std::int64_t {
      auto const* const bounds = columns[list.leaf].offsets() + entry;
      return bounds[1] - bounds[0];
    };
    for (Source const& presence : presences_)
      if (!columns[presence.leaf].value<bool>(entry))
        throw cms::Exception("NanoAODOutputModule")
            << "This event lacks " << presence.name << ", and NanoAOD cannot say so. If a filter keeps its module from "
            << "running, name that Path in SelectEvents, or put the module in a Task. Otherwise drop the product.";
    for (Source const& list : listsOfOne_)
      if (lengthOf(list) != 1)
        throw cms::Exception("NanoAODOutputModule")
            << "There are " << lengthOf(list) << " rows in " << list.name << ", which is written as plain numbers and "
            << "so must have one. To make it a collection, leave it out of oneRowTables, and give it a name that does "
            << "not begin those of the input's plain numbers.";
    for (auto const& [counter, lists, stated] : collections_) {
      std::int64_t const length = lengthOf(lists.front());
      for (Source const& list : lists)
        if (lengthOf(list) != length) [[unlikely]]
          refuseLengths(counter, lists.front().name, length, list.name, lengthOf(list));
      if (!stated)
        continue;
      Column const& counts = columns[stated->leaf];
      auto const count =
          visit(counts.type().element, [&]<class T>(T) { return static_cast<std::int64_t>(counts.value<T>(entry)); });
      if (count != length) [[unlikely]]
        refuseLengths(counter, stated->name, count, lists.front().name, length);
    }
  }

}  // namespace septum::internal
