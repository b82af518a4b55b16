#include "FWCore/Output/plugins/CollectionSize.h"

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace septum::internal {

  namespace {
    bool hasKind(ProductRecord const& column, TypeStructure::Kind kind) {
      return column.type->structure && column.type->structure->kind == kind;
    }

    std::size_t counted(TypeStructure const& counter, void const* value) {
      std::uint64_t count = 0;
      std::memcpy(&count, value, counter.size);
      bool const isNegative = counter.kind == TypeStructure::Kind::Signed && (count >> (8 * counter.size - 1)) != 0;
      return isNegative ? 0 : count;
    }
  }  // namespace

  CollectionSize::CollectionSize(std::string const& column, ColumnsByName const& all) {
    using enum TypeStructure::Kind;
    if (!hasKind(*all.at(column), List))
      return;
    for (std::size_t end = column.size(); end != 0 && end != std::string::npos;
         end = column.find_last_of("_.", end - 1)) {
      std::string const prefix = column.substr(0, end), start = column.substr(0, end + 1);
      auto const before = std::ssize(witnesses_);
      if (end != column.size())
        for (auto other = all.lower_bound(start); other != all.end() && other->first.starts_with(start); ++other)
          if (hasKind(*other->second, List) && other->second->type->structure->range &&
              std::ranges::count(witnesses_, other->second) == 0)
            witnesses_.push_back(other->second);
      if (auto const counter = all.find('n' + prefix);
          counter != all.end() && (hasKind(*counter->second, Signed) || hasKind(*counter->second, Unsigned))) {
        witnesses_.insert(witnesses_.begin() + before, counter->second);
        // A shorter prefix would lead into other collections. But uproot gives each list a counter of its own.
        if (end != column.size())
          return;
      }
    }
  }

  std::size_t CollectionSize::in(void const* const* cells) const {
    for (ProductRecord const* witness : witnesses_)
      if (void const* const value = cells[witness->cell]) {
        TypeStructure const& structure = *witness->type->structure;
        return structure.range ? structure.range(value).size : counted(structure, value);
      }
    return 0;
  }

}  // namespace septum::internal
