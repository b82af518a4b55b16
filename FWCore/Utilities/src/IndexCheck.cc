#include "FWCore/Utilities/interface/detail/IndexCheck.h"

#include <cstdio>
#include <cstdlib>
#include <string>

#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal {

  bool const checksIndices = [] {
    char const* const setting = std::getenv("SEPTUM_CPU_CHECK");
    return setting != nullptr && std::strtol(setting, nullptr, 10) == 1;
  }();

  __thread char const* currentKernelOwner = nullptr;

  void refuseIndex(char const* item, std::size_t index, char const* table, std::size_t size) {
    // As a signed number, since an index of -1 is the usual cause of a huge one.
    std::string const text = std::string(item) + ' ' + std::to_string(static_cast<std::ptrdiff_t>(index)) +
                             " is wanted, but there " + (size == 1 ? "is " : "are ") + std::to_string(size) + " in " +
                             (table ? "this table or view of " + std::string(table) : "this call") + '.';
    if (currentKernelOwner == nullptr)
      throw cms::Exception("IndexOutOfRange") << text;
    // An exception cannot leave a kernel's threads.
    std::fprintf(stderr, "IndexOutOfRange in a kernel of %s: %s\n", currentKernelOwner, text.c_str());
    std::abort();
  }

}  // namespace septum::internal
