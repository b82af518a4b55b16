#include "FWCore/EventFormat/interface/ProductReader.h"

#include <algorithm>
#include <set>

#include "FWCore/Columns/interface/FileNames.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    void deleteStoredRow(void const* row) { delete static_cast<StoredRow const*>(row); }
  }  // namespace

  Leaves const* unknownLeavesOf(ProductType const& type) {
    if (type.deleteFromHeap != &deleteStoredRow)
      return nullptr;
    return &static_cast<ProductReader::UnknownType const&>(type).leaves;
  }

  ProductReader::ProductReader(StoredProduct product, InputFile const& table)
      : stored_(std::move(product)),
        unknown_{{&name_, sizeof(StoredRow), nullptr, &deleteStoredRow}, {}},
        type_(findStoredType(stored_.type, stored_.plugin)) {
    try {
      if (type_) {
        codec_.emplace(*type_->structure, stored_.field);
        return;
      }
    } catch (Unstorable const& reason) {
      edm::LogWarning("PoolSource") << stored_.name() << " can only be copied: " << reason.what() << '.';
    }
    type_ = &unknown_;
    for (std::string const& path : std::span(stored_.leaves).subspan(1)) {
      auto const type = table.find(columnNameOf(path)).value_or(ColumnDescription{}).type;
      if (!type || !path.starts_with(stored_.field) || type->depth - type->isText != std::ranges::count(path, '['))
        throw openError(table.path(), "it is damaged: " + stored_.name() + " lacks its column '" + path + "'");
      unknown_.leaves.push_back({path, *type});
    }
  }

  ProductReader::ProductReader(StoredProduct product, ProductType const& table)
      : stored_(std::move(product)),
        unknown_{},
        type_(&table),
        codec_(std::in_place, *table.structure, stored_.field),
        hasWarned_(true) {}

  StoredProduct const* ProductReader::findIn(FileDescription const& description) const {
    auto const identityOf = [](StoredProduct const& product) {
      return std::tie(product.label, product.instance, product.process, product.type, product.table);
    };
    auto const found = std::ranges::find(description.products, identityOf(stored_), identityOf);
    return found == description.products.end() ? nullptr : &*found;
  }

  std::vector<std::string> ProductReader::unreadLeaves(StoredProduct const& inFile) const {
    std::vector unread(inFile.leaves.begin() + 1, inFile.leaves.end());
    for (Leaf const& leaf : codec_ ? codec_->leaves() : unknown_.leaves)
      std::erase(unread, inFile.field + leaf.path.substr(stored_.field.size()));
    return unread;
  }

  void ProductReader::requireSameMembers(StoredProduct const& inFile, std::string const& path) const {
    auto const membersOf = [](StoredProduct const& product) {
      std::set<std::string> members;
      for (std::string const& leaf : std::span(product.leaves).subspan(1))
        members.insert(leaf.substr(std::min(leaf.size(), product.field.size())));
      return members;
    };
    auto const here = membersOf(inFile);
    std::vector<std::string> differing;
    std::ranges::set_symmetric_difference(membersOf(stored_), here, std::back_inserter(differing));
    for (std::string const& member : differing)
      if (!codec_ || std::ranges::count(codec_->leaves(), stored_.field + member, &Leaf::path) != 0)
        throw edm::Exception(edm::errors::ProductNotFound)
            << "The type of " << stored_.name() << " has changed between the job's files: '" << path << "' "
            << (here.contains(member) ? "has '" : "lacks '") << inFile.field + member
            << "', unlike an earlier one. Drop it with inputCommands, or read the files in separate jobs.";
  }

  std::vector<unsigned> ProductReader::request(StoredProduct const& inFile,
                                               std::function<std::size_t(ColumnRequest const&)> const& ask) const {
    std::vector positions{static_cast<unsigned>(ask({inFile.leaves.front(), {Number::Bool}}))};
    std::vector<std::string> missing;
    for (Leaf const& leaf : codec_ ? codec_->leaves() : unknown_.leaves) {
      std::string const name = columnNameOf(inFile.field + leaf.path.substr(stored_.field.size()));
      bool const isMissing = codec_ && std::ranges::count(inFile.leaves, name, columnNameOf) == 0;
      if (isMissing)
        missing.push_back(name);
      positions.push_back(isMissing ? StoredRow::absent : static_cast<unsigned>(ask({name, leaf.type})));
    }
    if (!missing.empty() && !std::exchange(hasWarned_, true))
      edm::LogWarning("PoolSource") << "The type of " << stored_.name() << " has changed since it was stored. These "
                                    << "are not in the file, and keep their default values: " << join(missing) << '.';
    return positions;
  }

  void* ProductReader::make(void* place, StoredRow const* row) const {
    StoredRow const values = row ? StoredRow{row->all, row->positions + 1, row->entry} : StoredRow{};
    if (!codec_)
      return place ? new (place) StoredRow(values) : new StoredRow(values);
    void* const product = type_->structure->make(place);
    try {
      if (row)
        codec_->read(product, values);
    } catch (...) {
      if (auto const destroy = place ? type_->destroyInline : type_->deleteFromHeap)
        destroy(product);
      throw;
    }
    return product;
  }

  void rethrowReading(StoredProduct const& product, std::string const& path, std::uint64_t entry) try {
    throw;
  } catch (std::runtime_error const& cause) {
    throw edm::Exception(edm::errors::FileReadError)
        << "Cannot read " << product.name() << " from entry " << entry << " of " << product.table << " in '" << path
        << "': " << cause.what();
  }

}  // namespace septum::internal
