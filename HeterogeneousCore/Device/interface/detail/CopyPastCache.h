#pragma once

#include <cstddef>

namespace septum::internal::offload {

  /// A memcpy that neither reads its target nor leaves it in the processor's cache: for large buffers that only a
  /// device will read.
  void copyPastCache(void* to, void const* from, std::size_t bytes);

  /// The same thread must call this before anything else reads what it has so copied.
  void finishCopiesPastCache();

}  // namespace septum::internal::offload
