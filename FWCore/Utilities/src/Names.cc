#include "FWCore/Utilities/interface/Names.h"

#include <cxxabi.h>
#include <fnmatch.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <numeric>

namespace septum::internal {

  namespace {
    void replaceAll(std::string& text, std::string_view from, std::string_view to) {
      for (auto at = text.find(from); at != std::string::npos; at = text.find(from, at))
        text.replace(at, from.size(), to);
    }

    /// Removes each template argument that starts with `opening`, which ends in `<`.
    void dropArguments(std::string& text, std::string_view opening) {
      for (auto at = text.find(opening); at != std::string::npos; at = text.find(opening, at)) {
        auto end = at + opening.size();
        for (int depth = 1; depth > 0 && end < text.size(); ++end)
          depth += (text[end] == '<') - (text[end] == '>');
        text.erase(at, end - at);
      }
    }

    /// Edit distance, ignoring case.
    std::size_t distance(std::string_view left, std::string_view right) {
      std::vector<std::size_t> row(right.size() + 1);
      std::iota(row.begin(), row.end(), 0);
      for (unsigned char const letter : left) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 0; j < right.size(); ++j) {
          bool const differs = std::tolower(letter) != std::tolower(static_cast<unsigned char>(right[j]));
          std::size_t const best = std::min({diagonal + differs, row[j] + 1, row[j + 1] + 1});
          diagonal = row[j + 1];
          row[j + 1] = best;
        }
      }
      return row.back();
    }
  }  // namespace

  std::string typeName(std::type_info const& type) {
    char* const demangled = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
    std::string name = demangled ? demangled : type.name();
    std::free(demangled);
    replaceAll(name, "std::__cxx11::", "std::");
    replaceAll(name, "(anonymous namespace)::", "");
    for (auto const* defaulted : {", std::allocator<", ", std::char_traits<", ", std::less<", ", std::default_delete<"})
      dropArguments(name, defaulted);
    replaceAll(name, ", 18446744073709551615ul>", ">");
    replaceAll(name, " >", ">");
    replaceAll(name, "std::basic_string<char>", "std::string");
    return name;
  }

  std::string nearestName(std::string_view name, std::vector<std::string> const& candidates) {
    constexpr std::size_t longestCompared = 256;
    if (name.size() > longestCompared)
      return {};
    std::string nearest;
    std::size_t best = std::max<std::size_t>(2, name.size() / 3) + 1;
    for (auto const& candidate : candidates) {
      if (candidate.size() > longestCompared || candidate == name)
        continue;
      std::size_t const edits = distance(name, candidate);
      if (edits < best && edits < std::max(name.size(), candidate.size())) {
        best = edits;
        nearest = candidate;
      }
    }
    return nearest;
  }

  std::string didYouMean(std::string_view name, std::vector<std::string> const& candidates) {
    std::string const nearest = nearestName(name, candidates);
    return nearest.empty() ? nearest : " Did you mean '" + nearest + "'?";
  }

  std::string join(std::vector<std::string> const& items, std::string_view separator, std::size_t limit) {
    std::string text;
    for (std::size_t i = 0; i < items.size() && i < limit; ++i)
      text.append(i > 0 ? separator : "").append(items[i]);
    if (items.size() > limit)
      text.append(separator).append("and ").append(std::to_string(items.size() - limit)).append(" more");
    return text;
  }

  std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts(1);
    for (char const letter : text) {
      if (letter == separator)
        parts.emplace_back();
      else
        parts.back() += letter;
    }
    return parts;
  }

  bool matchesWildcard(std::string const& pattern, std::string const& text) {
    return fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
  }

}  // namespace septum::internal
