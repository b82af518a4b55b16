#include "FWCore/RuntimeTables/interface/WantedTable.h"

#include <algorithm>
#include <tuple>

#include "FWCore/Utilities/interface/Names.h"

namespace septum {
  /// Its name stands in messages.
  struct AnyTable {};
}  // namespace septum

namespace septum::internal {

  namespace {
    std::vector<std::string> columnNames(RuntimeSchema const& schema) {
      std::vector<std::string> names(schema.columns.size());
      std::ranges::transform(schema.columns, names.begin(), &RuntimeColumn::name);
      return names;
    }

    bool hasAllColumns(RuntimeSchema const& schema, TableRequest const& request) {
      return std::ranges::all_of(request.columns, [&](WantedColumn const& wanted) {
        return std::ranges::count(schema.columns, wanted.name, &RuntimeColumn::name) > 0;
      });
    }

    [[noreturn]] void refuseMissing(RuntimeSchema const& stored, std::string const& name, edm::InputTag const& tag) {
      edm::Exception error(edm::errors::ProductNotFound);
      error << "The product '" << tag.encode() << "' ";
      if (stored.isPlain())
        throw error << "is no table, and so has no column '" << name << "'.";
      if (name.empty())
        throw error << "is a table, where plain numbers are wanted. Its columns are " << join(columnNames(stored))
                    << '.';
      throw error << "has no column '" << name << "'." << didYouMean(name, columnNames(stored)) << " Its columns are "
                  << join(columnNames(stored)) << '.';
    }
  }  // namespace

  TableRequest TableRequest::of(RuntimeSchema const& schema) {
    TableRequest request;
    for (auto const& [name, type, arrayLength, fallback] : schema.columns)
      request.columns.push_back({name, type, arrayLength, fallback});
    return request;
  }

  WantedTable::WantedTable(TableRequest wanted, TypeTest deviceTables)
      : ProductType{&typeid(AnyTable), 0, nullptr, nullptr}, request(std::move(wanted)), isOnDevice(deviceTables) {}

  WantedTable const* WantedTable::behind(WantedType const& type) {
    return type.info == &typeid(AnyTable) ? static_cast<WantedTable const*>(type.described) : nullptr;
  }

  edm::ProductDescription const* settle(Input& input,
                                        std::span<edm::ProductDescription const* const> candidates,
                                        std::string const& currentProcess) {
    WantedTable const& wanted = *WantedTable::behind(input.type);
    edm::ProductDescription const *best = nullptr, *rival = nullptr;
    std::tuple<int, bool, bool> bestRank;
    for (auto const* const product : candidates) {
      ProductRecord const& record = product->record();
      auto const schema = record.isColumn ? std::nullopt : schemaOf(*record.type);
      if (!schema || !Input{{record.type->info}, input.tag, input.branch}.matches(*product, currentProcess))
        continue;
      std::tuple const rank{-static_cast<int>(record.age), hasAllColumns(*schema, wanted.request),
                            !record.type->isTransient};
      if (best && rank < bestRank)
        continue;
      rival = best && rank == bestRank && std::get<2>(rank) ? best : nullptr;
      best = product;
      bestRank = rank;
    }
    if (rival)
      throw edm::Exception(edm::errors::Configuration) << "The tag '" << input.tag.encode() << "' could mean the "
                                                       << rival->className() << " or the " << best->className() << '.';
    if (!best)
      return nullptr;
    input.type = {best->record().type->info, nullptr, best->record().type};
    for (auto const* const product : candidates)
      if (ProductRecord const& record = product->record();
          wanted.isOnDevice && record.cell + 1 == best->record().cell && record.instance == best->record().instance &&
          wanted.isOnDevice(*record.type))
        (&input - 1)->type = {record.type->info};
    return best;
  }

  ColumnMatch::ColumnMatch(RuntimeSchema const& stored, TableRequest const& request, edm::InputTag const& tag)
      : schema{{}, request.hasOneRow.value_or(stored.hasOneRow)} {
    TableRequest const all = request.columns.empty() ? TableRequest::of(stored) : request;
    for (WantedColumn const& wanted : all.columns) {
      auto const found = std::ranges::find(stored.columns, wanted.name, &RuntimeColumn::name);
      bool const isThere = found != stored.columns.end();
      if (!isThere && !(wanted.fallback && wanted.type && wanted.name.empty() == stored.isPlain()))
        refuseMissing(stored, wanted.name, tag);
      RuntimeColumn const& column = schema.columns.emplace_back(
          wanted.type ? RuntimeColumn{wanted.name, *wanted.type, wanted.arrayLength, wanted.fallback}
                      : RuntimeColumn{wanted.name, found->type, found->arrayLength});
      if (isThere && (!widens(found->type, column.type) || found->arrayLength != column.arrayLength))
        throw edm::Exception(edm::errors::ProductNotFound)
            << (column.name.empty() ? "The product '" : "The column '" + column.name + "' of '") << tag.encode()
            << "' cannot be read as " << column.typeName() << ": it holds " << found->typeName()
            << ". Consume it as that, or with a wider number type.";
      origins.push_back(isThere ? std::optional(Origin{std::size_t(found - stored.columns.begin()), found->type})
                                : std::nullopt);
    }
    if (std::ranges::none_of(origins, &std::optional<Origin>::has_value))
      refuseMissing(stored, schema.columns.front().name, tag);
  }

}  // namespace septum::internal
