#include "FWCore/Output/plugins/TableContent.h"

#include <algorithm>
#include <bit>

#include "FWCore/Engine/interface/UntypedAccess.h"
#include "FWCore/EventFormat/interface/ProductReader.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    Codec codecFor(edm::ProductDescription const& product, std::string const& field) {
      TypeStructure const* const structure = findStructure(*product.record().type);
      if (!structure)
        throw Unstorable(product.record().isColumn ? "PoolSource cannot read a column of its type"
                                                   : "its type has neither SEPTUM_MEMBERS nor a dictionary");
      return {*structure, field, product.record().isColumn ? Codec::Use::WriteOnly : Codec::Use::Both};
    }

    [[noreturn]] void refuseNull(edm::ProductDescription const& column) {
      throw edm::Exception(edm::errors::FileReadError)
          << "The input's column '" << column.productInstanceName() << "' has no value in this event, though every "
          << "file had one throughout when the job began. A file has changed since, or its statistics are wrong.";
    }

    /// The plain name first, and then what tells it from its namesakes.
    std::string fieldNameOf(edm::ProductDescription const& product, unsigned attempt) {
      if (product.record().stored && attempt == 0)
        return product.record().stored->field;
      std::string name = product.moduleLabel();
      if (!product.productInstanceName().empty())
        name += '_' + product.productInstanceName();
      if (attempt >= 1)
        name += '_' + product.processName();
      if (attempt >= 2)
        name += '_' + product.friendlyClassName();
      return plainName(attempt >= 3 ? name + std::to_string(attempt - 1) : name);
    }

    /// Readers call a record's member `record.member`, so such a column keeps its name by becoming one.
    std::string plainPath(std::string const& name, std::set<std::string> const& allNames) {
      auto const parts = split(name, '.');
      std::string path;
      for (auto const& part : parts) {
        if (part != plainName(part) || (!path.empty() && allNames.contains(path)))
          return plainName(name);
        path += (path.empty() ? "" : ".") + part;
      }
      return path;
    }
  }  // namespace

  std::string whyUnstorable(edm::ProductDescription const& product) try {
    if (!unknownLeavesOf(*product.record().type))
      codecFor(product, "field");
    return {};
  } catch (Unstorable const& reason) {
    return reason.what();
  }

  Leaves leavesOf(edm::ProductDescription const& product) {
    Leaves const* const unknown = unknownLeavesOf(*product.record().type);
    std::string const field = unknown ? product.record().stored->field : "field";
    Leaves leaves = unknown ? *unknown : codecFor(product, field).leaves();
    for (Leaf& leaf : leaves)
      leaf.path.erase(0, field.size());
    return leaves;
  }

  bool isIdColumn(edm::ProductDescription const& product) {
    auto const& name = product.productInstanceName();
    if (!product.record().isColumn || (name != "run" && name != "luminosityBlock" && name != "event"))
      return false;
    TypeStructure const* const structure = product.record().type->structure;
    return structure &&
           (structure->kind == TypeStructure::Kind::Signed || structure->kind == TypeStructure::Kind::Unsigned);
  }

  bool isMergeable(edm::ProductDescription const& product) {
    ProductRecord const& record = product.record();
    return unknownLeavesOf(*record.type) ? record.stored->isMergeable : findStructure(*record.type)->merge != nullptr;
  }

  std::string pathOfColumn(std::string const& name,
                           std::set<std::string> const& names,
                           std::set<std::string> const& taken) {
    std::string path = plainPath(name, names);
    if (path != name || taken.contains(path))
      while (names.contains(path) || taken.contains(path))
        path += '_';
    return path;
  }

  std::string freeField(std::string const& wanted,
                        std::set<std::string> const& names,
                        std::set<std::string> const& taken) {
    std::string field = plainName(wanted);
    auto const isRecord = [&] {
      auto const member = names.lower_bound(field + '.');
      return member != names.end() && member->starts_with(field + '.');
    };
    while (names.contains(field) || taken.contains(field) || isRecord())
      field += '_';
    return field;
  }

  TableContent::TableContent(edm::BranchType branch,
                             Leaves const& identity,
                             KeptProducts const& kept,
                             std::set<std::string> reserved,
                             std::set<std::string> const& sometimesAbsent)
      : fields_(std::move(reserved)) {
    addLeaves(identity);
    std::set<std::string> columnNames = fields_;
    ColumnsByName columns;
    for (auto const& [product, token] : kept[branch])
      if (product->record().isColumn) {
        columnNames.insert(product->productInstanceName());
        columns.emplace(product->productInstanceName(), &product->record());
      }

    // Whoever had a name first keeps it: the input's columns, and then the products from the oldest on.
    auto products = kept[branch];
    std::ranges::stable_sort(products, std::greater(), [](auto const& each) {
      return std::pair(each.first->record().isColumn, each.first->record().age > 0);
    });
    for (auto const& [product, token] : products) {
      std::size_t const first = leaves_.size();
      if (!product->record().isColumn) {
        placements_.push_back({product, first + 1, first});
        addProduct(*product, token);
      } else if (sometimesAbsent.contains(product->productInstanceName())) {
        placements_.push_back({product, first, first + 1});
        addAbsentableColumn(*product, columnNames, columns);
      } else {
        placements_.push_back({product, first, std::nullopt});
        addColumn(*product, token, columnNames);
      }
    }
  }

  void TableContent::addAbsentableColumn(edm::ProductDescription const& column,
                                         std::set<std::string> const& names,
                                         ColumnsByName const& all) {
    std::string const& name = column.productInstanceName();
    std::string const path = pathOfColumn(name, names, fields_);
    Codec codec = codecFor(column, path);
    auto const leaf = static_cast<unsigned>(leaves_.size());
    addLeaves(codec.leaves());
    std::string const presence = freeField("has_" + path, names, fields_);
    addLeaves({{presence, {Number::Bool}}});
    describedColumns_.push_back({tableNames[edm::InEvent], path, presence, {}});
    absentableColumns_.push_back({column.record().cell, leaf, std::move(codec), {name, all}});
  }

  void TableContent::addColumn(edm::ProductDescription const& column,
                               edm::EDGetToken token,
                               std::set<std::string> const& names) {
    Codec codec = codecFor(column, pathOfColumn(column.productInstanceName(), names, fields_));
    Leaves const leaves = codec.leaves();
    ColumnType const type = leaves.front().type;
    if (type.depth > 1 || type.isText || (type.depth == 1 && !column.record().type->structure->range))
      return addItem({&column, token, 0, 0, std::move(codec)}, leaves);
    plainColumns_.push_back({&column, column.record().cell, static_cast<unsigned>(leaves_.size()), sizeOf(type.element),
                             column.record().type->structure->range});
    addLeaves(leaves);
  }

  void TableContent::addProduct(edm::ProductDescription const& product, edm::EDGetToken token) {
    ProductRecord const& record = product.record();
    Leaves const* const unknown = unknownLeavesOf(*record.type);
    std::string field;
    std::optional<Codec> codec;
    Leaves leaves;
    auto const isTaken = [this](Leaf const& leaf) { return fields_.contains(leaf.field()); };
    for (unsigned attempt = 0; attempt == 0 || std::ranges::any_of(leaves, isTaken); ++attempt) {
      field = fieldNameOf(product, attempt);
      leaves = {{"has_" + field, {Number::Bool}}};
      for (Leaf leaf : unknown ? *unknown : codec.emplace(codecFor(product, field)).leaves()) {
        if (unknown)
          leaf.path.replace(0, record.stored->field.size(), field);
        leaves.push_back(std::move(leaf));
      }
    }

    StoredProduct& stored = products_.emplace_back(StoredProduct{tableNames[product.branchType()],
                                                                 product.className(),
                                                                 record.label,
                                                                 record.instance,
                                                                 record.process,
                                                                 record.moduleType,
                                                                 std::bit_cast<std::uint64_t>(record.id),
                                                                 isMergeable(product),
                                                                 field,
                                                                 {}});
    for (Leaf const& leaf : leaves)
      stored.leaves.push_back(leaf.path);
    addItem({&product, token, 0, 0, std::move(codec)}, leaves);
  }

  void TableContent::addItem(Item item, Leaves const& leaves) {
    item.firstLeaf = leaves_.size();
    addLeaves(leaves);
    item.endLeaf = leaves_.size();
    items_.push_back(std::move(item));
  }

  void TableContent::addLeaves(Leaves const& leaves) {
    for (Leaf const& leaf : leaves) {
      leaves_.push_back(leaf);
      fields_.insert(leaf.field());
    }
  }

  std::size_t TableContent::write(ProductAccess const& from, Column* columns) const {
    std::size_t bytes = 0;
    void const* const* const cells = storeOf(from).cells.data();
    for (PlainColumn const& plain : plainColumns_) {
      TypeStructure::Range numbers{cells[plain.cell], 1};
      if (!numbers.data) [[unlikely]]
        refuseNull(*plain.product);
      Column& column = columns[plain.leaf];
      if (plain.range) {
        numbers = plain.range(numbers.data);
        column.addList(0, numbers.size);
      }
      bytes += appendNumbers(column, numbers.data, numbers.size, plain.numberSize) + sizeof(Column::Offset);
    }
    for (AbsentableColumn const& column : absentableColumns_) {
      void const* const value = cells[column.cell];
      bytes += value ? column.codec.write(value, columns + column.leaf)
                     : appendFiller(columns[column.leaf], column.size.in(cells));
      appendNumber(columns[column.leaf + 1], value != nullptr);
    }
    for (Item const& item : items_)
      try {
        bytes += write(item, UntypedAccess(from).find(item.token), columns + item.firstLeaf);
      } catch (cms::Exception& error) {
        error.addContext("Storing " + item.product->branchName());
        throw;
      }
    return bytes;
  }

  std::size_t TableContent::write(Item const& item, void const* product, Column* columns) {
    if (item.product->record().isColumn) {
      if (!product) [[unlikely]]
        refuseNull(*item.product);
      return item.codec->write(product, columns);  // NOLINT(bugprone-unchecked-optional-access): columns have one
    }
    appendNumber(*columns, product != nullptr);
    std::span const rest(columns + 1, item.endLeaf - item.firstLeaf - 1);
    if (!product) {
      std::ranges::for_each(rest, appendNothing);
      return rest.size() * sizeof(Column::Offset);
    }
    if (item.codec)
      return item.codec->write(product, rest.data());
    auto const& row = *static_cast<StoredRow const*>(product);
    std::size_t bytes = 0;
    for (std::size_t leaf = 0; leaf != rest.size(); ++leaf) {
      std::size_t const before = bytesOf(rest[leaf]);
      rest[leaf].append(*row.column(leaf), row.entry, 1);
      bytes += bytesOf(rest[leaf]) - before;
    }
    return bytes;
  }

}  // namespace septum::internal
