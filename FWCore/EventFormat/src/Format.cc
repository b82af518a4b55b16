#include "FWCore/EventFormat/interface/Format.h"

#include <algorithm>

#include "FWCore/Columns/interface/FileNames.h"
#include "FWCore/EventFormat/interface/Codec.h"

namespace septum::internal {

  namespace {
    constexpr char const* madeUpIdsField = "madeUpIds";
  }

  Leaves identityLeaves(edm::BranchType branch, bool hasEventDetails) {
    using enum Number;
    if (branch == edm::InRun)
      return {{"run", {UInt32}}, {"beginTime", {UInt64}}, {"endTime", {UInt64}}, {"nLuminosityBlocks", {UInt64}}};
    if (branch == edm::InLumi)
      return {{"run", {UInt32}},
              {"beginTime", {UInt64}},
              {"endTime", {UInt64}},
              {"nEvents", {UInt64}},
              {"luminosityBlock", {UInt32}}};
    Leaves leaves{{"run", {UInt32}}, {"luminosityBlock", {UInt32}}, {"event", {UInt64}}};
    if (hasEventDetails)
      leaves.insert(leaves.end(), {{"EventAuxiliary.time", {UInt64}},
                                   {realDataPath, {Bool}},
                                   {"EventAuxiliary.experimentType", {UInt8}},
                                   {"EventAuxiliary.bunchCrossing", {Int32}},
                                   {"EventAuxiliary.orbitNumber", {Int32}}});
    return leaves;
  }

  Leaves eventDetailLeaves() {
    Leaves const leaves = identityLeaves(edm::InEvent, true);
    return {leaves.begin() + firstEventDetail, leaves.end()};
  }

  std::string StoredProduct::name() const { return type + " '" + label + ':' + instance + ':' + process + "'"; }

  SideTable FileDescription::toTable() const {
    Codec const codec(structureOf<FileDescription>, "");
    SideTable table{descriptionTable, codec.leaves(), emptyRows(codec.leaves())};
    codec.write(this, table.rows.data());
    return table;
  }

  std::set<std::string> FileDescription::ownColumns(edm::BranchType branch) const {
    std::set<std::string> names;
    for (StoredProduct const& product : products)
      if (product.table == tableNames[branch])
        std::ranges::transform(product.leaves, std::inserter(names, names.end()), columnNameOf);
    for (StoredColumn const& column : columns)
      if (column.table == tableNames[branch])
        names.insert({column.presenceField, column.wholeInputField});
    names.erase("");
    return names;
  }

  std::map<std::string, std::string> FileDescription::presenceFields(edm::BranchType branch) const {
    std::map<std::string, std::string> fields;
    for (StoredColumn const& column : columns)
      if (column.table == tableNames[branch] && !column.presenceField.empty())
        for (std::string const* name : {&column.name, &column.wholeInputField})
          fields.emplace(*name, column.presenceField);
    fields.erase("");
    return fields;
  }

  Rows readWhole(InputFile& table, Leaves const& leaves) {
    Rows rows = emptyRows(leaves);
    for (std::size_t leaf = 0; leaf != leaves.size() && table.entries() != 0; ++leaf)
      table.open({columnNameOf(leaves[leaf].path), leaves[leaf].type}).read(0, table.entries(), rows[leaf]);
    return rows;
  }

  std::optional<FileDescription> readDescription(InputFile const& file) {
    auto const table = file.sibling(descriptionTable);
    if (!table || !table->find("formatVersion"))
      return std::nullopt;
    if (table->entries() != 1)
      throw openError(file.path(), "it has " + std::to_string(table->entries()) + " descriptions where one belongs. " +
                                       "Join Septum's files with septumJoinEvents, not with hadd");
    // Nothing else can be trusted before this is known.
    auto const version = readWhole(*table, {{"formatVersion", {Number::UInt32}}})[0].value<std::uint32_t>(0);
    if (version > formatVersion)
      throw NewerFormatError(openError(file.path(), "it has Septum's format version " + std::to_string(version) +
                                                        ", and this Septum reads up to version " +
                                                        std::to_string(formatVersion) + ". Use a newer Septum"));

    Codec const codec(structureOf<FileDescription>, "");
    Leaves stored;
    std::vector<unsigned> positions;
    for (Leaf const& leaf : codec.leaves()) {
      bool const isTooNew = (version == 1 && (leaf.field() == "columns" || leaf.field() == "isIncomplete")) ||
                            (leaf.field() == madeUpIdsField && !table->find(madeUpIdsField));
      positions.push_back(isTooNew ? StoredRow::absent : static_cast<unsigned>(stored.size()));
      if (!isTooNew)
        stored.push_back(leaf);
    }
    Rows const rows = readWhole(*table, stored);
    FileDescription description;
    codec.read(&description, {addressesOf(rows).data(), positions.data(), 0});
    for (StoredProduct const& product : description.products)
      if (product.leaves.empty() || std::ranges::count(tableNames, product.table) == 0)
        throw openError(file.path(), "its description of " + product.name() + " is damaged");
    for (auto const& [column, field] : description.presenceFields(edm::InEvent))
      if (auto const found = file.find(field); !found || found->type != ColumnType{Number::Bool})
        throw openError(file.path(), "it is damaged: the column '" + column + "' lacks its field '" + field + "'");
    return description;
  }

  IdParts storedMadeUpIds(InputFile const& file) {
    IdParts parts{};
    auto const table = file.sibling(descriptionTable);
    if (!table || !table->find(madeUpIdsField))
      return parts;
    Rows const rows = readWhole(*table, {{madeUpIdsField, textType(2)}});
    for (std::size_t item = 0; item != rows[0].items(1); ++item)
      for (std::size_t part = 0; part != parts.size(); ++part)
        parts[part] |= rows[0].text(item, 1) == idColumnNames[part];
    return parts;
  }

}  // namespace septum::internal
