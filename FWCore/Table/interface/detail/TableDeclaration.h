#pragma once

// Every SEPTUM_TABLE in the process. To the linker, two tables of one name are one type, and it gives all code the
// functions of whichever it meets first. So each is listed as its library is loaded, and the job looks for namesakes.

#include <cstdint>
#include <typeinfo>

namespace septum::internal {

  struct TableDeclaration {
    std::type_info const* row;
    std::type_info const* columnTypes;
    std::uint64_t digest;
    /// As they were written.
    char const* columns;
    char const* file;
    TableDeclaration const* earlier = nullptr;
  };

  /// Changed only while a library is initialised, which the loader does for one at a time.
  [[gnu::visibility("default")]] inline TableDeclaration const* latestTableDeclaration = nullptr;

  struct ListedTableDeclaration : TableDeclaration {
    explicit ListedTableDeclaration(TableDeclaration const& declaration) noexcept : TableDeclaration(declaration) {
      earlier = latestTableDeclaration;
      latestTableDeclaration = this;
    }
  };

  constexpr std::uint64_t digestOfColumns(char const* text) {
    std::uint64_t digest = 14695981039346656037U;  // FNV-1a
    for (; *text != '\0'; ++text)
      if (*text != ' ')
        digest = (digest ^ static_cast<unsigned char>(*text)) * 1099511628211U;
    return digest;
  }

  /// With the columns in its name, the linker keeps one for each of the namesakes.
  template <class Schema, class Types, std::uint64_t digest>
  struct TableListing {
    static inline ListedTableDeclaration const entry{Schema::template declaration<Types, digest>()};
  };

  /// Naming this makes the compiler emit the entry, though no code uses it.
  template <ListedTableDeclaration const*>
  struct EmittedTableListing;

}  // namespace septum::internal

#ifdef SEPTUM_DETAIL_GPU_PASS
#define SEPTUM_DETAIL_LIST_TABLE(Name, text)
#else
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define SEPTUM_DETAIL_LIST_TABLE(Name, text)                              \
  template <class ListedTypes, ::std::uint64_t digest>                    \
  static ::septum::internal::TableDeclaration declaration() {             \
    return {&typeid(Name), &typeid(ListedTypes), digest, text, __FILE__}; \
  }                                                                       \
  using Listing = ::septum::internal::EmittedTableListing<                \
      &::septum::internal::TableListing<SeptumSchema, Types, ::septum::internal::digestOfColumns(text)>::entry>;
// NOLINTEND(bugprone-macro-parentheses)
#endif
