#include "FWCore/Output/plugins/ScopeTableWriter.h"

#include <algorithm>
#include <limits>
#include <map>
#include <regex>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    /// An entry of the file's table: one of the job's, one of the input's, or both.
    struct JoinedEntry {
      std::optional<std::size_t> own;
      InputTables::Entry const* input;
    };

    /// Of the input's order, only that among entries of one id matters. Shards keep that, so their merged file is the
    /// single job's.
    std::vector<JoinedEntry> pairUp(std::vector<edm::EventID> const& own,
                                    std::vector<InputTables::Entry> const& input) {
      struct Namesakes {
        std::vector<InputTables::Entry const*> input;
        std::size_t used = 0, ownLeft = 0;
      };
      std::map<edm::EventID, Namesakes> byId;
      for (auto const& entry : input)
        byId[entry.id].input.push_back(&entry);
      for (auto const& id : own)
        ++byId[id].ownLeft;

      std::vector<JoinedEntry> joined;
      auto const addUnpaired = [&](Namesakes& each) {
        while (each.ownLeft == 0 && each.used != each.input.size())
          joined.push_back({std::nullopt, each.input[each.used++]});
      };
      auto lowest = byId.begin();
      for (std::size_t row = 0; row != own.size(); ++row) {
        for (; lowest->first < own[row]; ++lowest)
          addUnpaired(lowest->second);
        Namesakes& each = byId[own[row]];
        joined.push_back({row, each.used != each.input.size() ? each.input[each.used++] : nullptr});
        --each.ownLeft;
        addUnpaired(each);
      }
      for (; lowest != byId.end(); ++lowest)
        addUnpaired(lowest->second);
      return joined;
    }

    enum class Meaning : char { Sum, Count, Other };

    /// Files do not say which columns add up over events, but their names do. `nLHEScaleSumw` is a list's length.
    Meaning meaningOf(InputTables::TableColumn const& column) {
      static std::regex const sum("(^|[_.])sum(?!m)|Sum(?!m)|SUM|sumw"), length("^n[A-Z]"),
          count("(^|[_.])count|Count|COUNT|[Ee]vents");
      if (column.type.isText || column.type.element == Number::Bool)
        return Meaning::Other;
      if (std::regex_search(column.name, sum))
        return isInteger(column.type.element) && std::regex_search(column.name, length) ? Meaning::Other : Meaning::Sum;
      return std::regex_search(column.name, count) ? Meaning::Count : Meaning::Other;
    }

    /// Null if the entry's file lacks the column, or holds a null.
    Column const* valuesOf(InputTables::Entry const& entry, std::string const& name) {
      auto const found = entry.values->find(name);
      return found == entry.values->end() || found->second.isNull(entry.row) ? nullptr : &found->second;
    }

    /// Lists keep their lengths, which other columns may state.
    void appendErased(Column& target, Column const& values, std::size_t row, Meaning meaning) {
      ColumnType const type = target.type();
      std::size_t first = row, end = row + 1;
      for (unsigned level = 0; level != type.depth; ++level) {
        auto const* const bounds = values.offsets(level);
        target.addBounds(level, bounds + first, end - first);
        first = bounds[first];
        end = bounds[end];
      }
      visit(type.element, [&]<class T>(T) {
        for (; first != end; ++first)
          appendNumber(target, meaning == Meaning::Sum ? std::numeric_limits<T>::quiet_NaN() : T{});
      });
    }

    Leaf leafAt(std::string path, ColumnType type) {
      for (unsigned level = type.isText; level != type.depth; ++level)
        path += "[]";
      return {std::move(path), type};
    }
  }  // namespace

  ScopeTableWriter::ScopeTableWriter(edm::BranchType branch, KeptProducts const& kept, Options options)
      : branch_(branch),
        options_(std::move(options)),
        content_(branch, identityLeaves(branch), kept, reserveInputColumns()) {}

  std::set<std::string> ScopeTableWriter::reserveInputColumns() const {
    std::set<std::string> fields{fromJobField, fromInputField, partialField};
    if (!options_.inputTables)
      return fields;
    for (Leaf const& leaf : identityLeaves(branch_))
      fields.insert(leaf.path);
    options_.inputTables->want(options_.outputCommands);
    auto const columns = keptAmong(options_.inputTables->firstColumns(branch_));
    std::set<std::string> names = fields;
    for (auto const& column : columns)
      names.insert(column.name);
    for (auto const& column : columns)
      fields.insert(leafAt(pathOfColumn(column.name, names, fields), column.type).field());
    return fields;
  }

  void ScopeTableWriter::add(ProductAccess const& scope, std::uint64_t size) {
    ProductStore const& store = storeOf(scope);
    appendNumber<std::uint32_t>(rows_[ScopeLeaf::run], store.identity.run());
    appendNumber<std::uint64_t>(rows_[ScopeLeaf::beginTime], store.identity.time().value());
    appendNumber<std::uint64_t>(rows_[ScopeLeaf::endTime], store.endTime.value());
    appendNumber<std::uint64_t>(rows_[ScopeLeaf::size], size);
    if (branch_ == edm::InLumi)
      appendNumber<std::uint32_t>(rows_[ScopeLeaf::lumi], store.identity.luminosityBlock());
    content_.write(scope, rows_.data());
  }

  std::vector<InputTables::TableColumn> ScopeTableWriter::keptAmong(
      std::vector<InputTables::TableColumn> columns) const {
    std::erase_if(columns, [this](auto const& column) {
      return !column.isCarried || options_.outputCommands.dropsByName(column.name);
    });
    return columns;
  }

  std::vector<edm::EventID> ScopeTableWriter::ownIds() const {
    std::vector<edm::EventID> ids;
    for (std::size_t row = 0; row != rows_.front().entries(); ++row)
      ids.emplace_back(rows_[ScopeLeaf::run].value<std::uint32_t>(row),
                       branch_ == edm::InLumi ? rows_[ScopeLeaf::lumi].value<std::uint32_t>(row) : 0, 0);
    return ids;
  }

  SideTable ScopeTableWriter::finish(bool lacksEvents, FileDescription& description) {
    std::ranges::copy(content_.products(), std::back_inserter(description.products));
    Leaves leaves = content_.leaves();
    auto const ids = ownIds();
    Rows own = std::move(rows_);
    auto const* const input = options_.inputTables ? &options_.inputTables->finished(branch_) : nullptr;
    if (input)
      warn(*input);
    if (!input || (keptAmong(input->columns).empty() && input->entries.empty()))
      return {tableNames[branch_], std::move(leaves), std::move(own)};

    bool const isLumi = branch_ == edm::InLumi;
    for (char const* const flag : {fromJobField, fromInputField, partialField})
      leaves.push_back({flag, {Number::Bool}});
    Rows rows = emptyRows(leaves);
    Entries entries;
    for (auto const& [ownRow, entry] : pairUp(ids, input->entries)) {
      for (std::size_t leaf = 0; leaf != own.size(); ++leaf)
        if (ownRow)
          rows[leaf].append(own[leaf], *ownRow, 1);
        else if (leaf == ScopeLeaf::run)
          appendNumber<std::uint32_t>(rows[leaf], entry->id.run());
        else if (isLumi && leaf == ScopeLeaf::lumi)
          appendNumber<std::uint32_t>(rows[leaf], entry->id.luminosityBlock());
        else
          appendNothing(rows[leaf]);
      appendNumber(rows[own.size()], ownRow.has_value());
      appendNumber(rows[own.size() + 1], entry != nullptr);
      bool const isPartial = entry && (entry->isPartial || lacksEvents);
      appendNumber(rows[own.size() + 2], isPartial);
      entries.push_back(entry ? std::optional(InputTables::Entry{entry->id, entry->values, entry->row, isPartial})
                              : std::nullopt);
    }
    SideTable table{tableNames[branch_], std::move(leaves), std::move(rows)};
    addColumns(*input, entries, table, description.columns);
    return table;
  }

  ScopeTableWriter::FlatTable ScopeTableWriter::finishFlat(bool lacksEvents) const {
    FlatTable table{tableNames[branch_]};
    auto const add = [&](InputTables::TableColumn const& column) -> Column& {
      table.columns.push_back(column);
      return table.rows.emplace_back(column.type);
    };
    add({idColumnNames[RunPart], {Number::UInt32}});
    if (branch_ == edm::InLumi)
      add({idColumnNames[LumiPart], {Number::UInt32}});
    auto const addId = [&](edm::EventID const& id) {
      appendNumber<std::uint32_t>(table.rows[RunPart], id.run());
      if (branch_ == edm::InLumi)
        appendNumber<std::uint32_t>(table.rows[LumiPart], id.luminosityBlock());
    };

    auto const* const input = options_.inputTables ? &options_.inputTables->finished(branch_) : nullptr;
    Column& arePartial = add({partialField, {Number::Bool}, true, {partialTitle, {}}});
    if (!input || !input->isInInput) {
      for (std::set<edm::EventID> listed; edm::EventID const& id : ownIds())
        if (listed.insert(id).second) {
          addId(id);
          appendNumber(arePartial,
                       lacksEvents || (input && options_.inputTables->partlyProcessed(branch_).contains(id)));
        }
      return table;
    }
    warn(*input);
    Entries entries;
    for (InputTables::Entry entry : input->entries) {
      entry.isPartial |= lacksEvents;
      addId(entry.id);
      appendNumber(arePartial, entry.isPartial);
      entries.emplace_back(entry);
    }
    for (auto const& column : keptAmong(input->columns))
      add(column) = copy(column, entries).values;
    return table;
  }

  ScopeTableWriter::CopiedColumn ScopeTableWriter::copy(InputTables::TableColumn const& column,
                                                        Entries const& entries) const {
    Meaning const meaning = meaningOf(column);
    CopiedColumn copied{Column(column.type), Column(column.type), Column({Number::Bool})};
    auto& [values, wholeInput, presence, isEverAbsent, isEverErased] = copied;
    for (auto const& entry : entries) {
      Column const* const stored = entry ? valuesOf(*entry, column.name) : nullptr;
      appendNumber(presence, stored != nullptr);
      isEverAbsent |= entry && !stored;
      // A run without some sum has added nothing to it.
      if (stored)
        wholeInput.append(*stored, entry->row, 1);
      else if (entry && branch_ == edm::InLumi)
        appendFiller(wholeInput);
      else
        appendNothing(wholeInput);
      bool const isErased = stored && entry->isPartial && meaning != Meaning::Other;
      isEverErased |= isErased;
      if (isErased)
        appendErased(values, *stored, entry->row, meaning);
      else
        values.append(wholeInput, wholeInput.entries() - 1, 1);
    }
    return copied;
  }

  void ScopeTableWriter::addColumns(InputTables::Table const& input,
                                    Entries const& entries,
                                    SideTable& table,
                                    std::vector<StoredColumn>& described) const {
    auto const columns = keptAmong(input.columns);
    std::set<std::string> taken;
    for (Leaf const& leaf : table.leaves)
      taken.insert(leaf.field());
    std::set<std::string> names = taken;
    for (auto const& column : columns)
      names.insert(column.name);
    auto const add = [&](std::string const& path, Column values) {
      taken.insert(table.leaves.emplace_back(leafAt(path, values.type())).field());
      table.rows.push_back(std::move(values));
      return path;
    };

    for (auto const& column : columns) {
      auto [values, wholeInput, presence, isEverAbsent, isEverErased] = copy(column, entries);
      StoredColumn further{table.name, add(pathOfColumn(column.name, names, taken), std::move(values)), {}, {}};
      if (isEverAbsent)
        further.presenceField = add(freeField("has_" + further.name, names, taken), std::move(presence));
      if (isEverErased)
        further.wholeInputField = add(freeField("wholeInput_" + further.name, names, taken), std::move(wholeInput));
      if (isEverAbsent || isEverErased)
        described.push_back(std::move(further));
    }
  }

  void ScopeTableWriter::warn(InputTables::Table const& input) const {
    constexpr std::size_t mostListed = 20;
    std::string const table = std::string("the table '") + tableNames[branch_] + "' of '" + options_.fileName + "'";
    std::vector<std::string> leftOut;
    for (auto const& [name, reason] : input.leftOut)
      if (!options_.outputCommands.dropsByName(name))
        leftOut.push_back("'" + name + "': " + reason + '.');
    if (!leftOut.empty())
      edm::LogWarning("PoolOutputModule")
          << "These columns are left out of " << table << ":\n  " << join(leftOut, "\n  ", mostListed);
    // A run's number alone claims nothing, but a lumi's stands for its luminosity.
    if (!input.partialFiles.empty() && (branch_ == edm::InLumi || !keptAmong(input.columns).empty()))
      edm::LogWarning("PartlyProcessed") << "Entries in " << table
                                         << " also cover events that the job has not processed, so they are marked "
                                         << "as partial, with sums of NaN and counts of 0. They come from:\n  "
                                         << join(input.partialFiles, "\n  ", mostListed);
  }

}  // namespace septum::internal
