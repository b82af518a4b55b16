#include "HeterogeneousCore/Device/interface/detail/CopyPastCache.h"

#include <emmintrin.h>

#include <cstdint>
#include <cstring>

namespace septum::internal::offload {

  void copyPastCache(void* to, void const* from, std::size_t bytes) {
    // Only whole cache lines gain, and a short copy has few.
    constexpr std::size_t line = 64, shortest = 1024;
    if (bytes < shortest) {
      std::memcpy(to, from, bytes);
      return;
    }
    auto* const target = static_cast<char*>(to);
    auto const* const source = static_cast<char const*>(from);
    std::size_t done = -reinterpret_cast<std::uintptr_t>(to) % line;
    std::memcpy(target, source, done);
    for (; done + line <= bytes; done += line)
      for (std::size_t part = 0; part != line; part += sizeof(__m128i))
        _mm_stream_si128(reinterpret_cast<__m128i*>(target + done + part),
                         _mm_loadu_si128(reinterpret_cast<__m128i const*>(source + done + part)));
    std::memcpy(target + done, source + done, bytes - done);
  }

  void finishCopiesPastCache() { _mm_sfence(); }

}  // namespace septum::internal::offload
