#pragma once

#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

namespace septum::internal {

  /// A type as people write it: `std::vector<std::string>`, without allocators or inline namespaces.
  std::string typeName(std::type_info const& type);

  /// A type's name as it stands in `type_label_instance_process`: `ints` for `std::vector<int>`.
  std::string friendlyName(std::string_view typeName);

  /// The candidate that `name` is most likely a misspelling of; empty if none is close.
  std::string nearestName(std::string_view name, std::vector<std::string> const& candidates);

  /// " Did you mean 'x'?", to follow a sentence; empty if no candidate is close.
  std::string didYouMean(std::string_view name, std::vector<std::string> const& candidates);

  /// Joins at most `limit` items, and counts the rest.
  std::string join(std::vector<std::string> const& items, std::string_view separator = ", ", std::size_t limit = ~0UL);

  /// Keeps empty parts, so the result is never empty.
  std::vector<std::string> split(std::string_view text, char separator);

  /// Shell-style matching, with `*`, `?` and `[...]`.
  bool matchesWildcard(std::string const& pattern, std::string const& text);

}  // namespace septum::internal
