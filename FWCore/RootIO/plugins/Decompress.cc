#include <RZip.h>
#ifdef SEPTUM_HAS_LIBDEFLATE
#include <libdeflate.h>
#endif
#ifdef SEPTUM_HAS_LZMA
#include <lzma.h>
#endif
#ifdef SEPTUM_HAS_ZLIB
#define ZLIB_CONST
#include <zlib.h>
#endif

#include <algorithm>
#include <memory>
#include <stdexcept>

#include "FWCore/RootIO/plugins/Readers.h"

namespace septum::internal {

  namespace {
    constexpr std::size_t blockHeaderSize = 9;

    /// `from` is a whole block, with its header.
    bool decompressBlock(unsigned char* from, int fromSize, unsigned char* to, int toSize) {
#ifdef SEPTUM_HAS_LIBDEFLATE
      // zlib, the default of a TTree, would be half of a light job. This is twice as fast.
      thread_local std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> const inflater{
          libdeflate_alloc_decompressor(), &libdeflate_free_decompressor};
      if (from[0] == 'Z' && from[1] == 'L' && inflater)
        return libdeflate_zlib_decompress(inflater.get(), from + blockHeaderSize, fromSize - blockHeaderSize, to,
                                          toSize, nullptr) == LIBDEFLATE_SUCCESS;
#endif
      int done = 0;
      R__unzip(&fromSize, from, &toSize, to, &done);
      return done == toSize;
    }
  }  // namespace

  void decompress(Bytes stored, std::span<std::byte> target) {
    if (stored.size() == target.size()) {
      std::ranges::copy(stored, target.begin());
      return;
    }
    RootMessages const messages;
    while (!target.empty()) {
      // ROOT's functions only read it, but do not say so.
      auto* const from = reinterpret_cast<unsigned char*>(const_cast<std::byte*>(stored.data()));
      int fromSize = 0, toSize = 0;
      if (stored.size() <= blockHeaderSize || R__unzip_header(&fromSize, from, &toSize) != 0 || toSize <= 0 ||
          std::size_t(fromSize) > stored.size() || std::size_t(toSize) > target.size() ||
          !decompressBlock(from, fromSize, reinterpret_cast<unsigned char*>(target.data()), toSize))
        throw std::runtime_error(messages.explain("its compressed data is damaged"));
      stored = stored.subspan(fromSize);
      target = target.subspan(toSize);
    }
  }

  // Only for the two slow algorithms. ROOT itself decompresses a block whole or not at all.
  bool decompressStart(Bytes stored, [[maybe_unused]] std::span<std::byte> target) {
    if (stored.size() <= blockHeaderSize)
      return false;
    [[maybe_unused]] std::string_view const algorithm{reinterpret_cast<char const*>(stored.data()), 2};
    [[maybe_unused]] auto const fill = [&](auto& stream, auto step, auto end) {
      stream.next_in = reinterpret_cast<unsigned char const*>(&stored[blockHeaderSize]);
      stream.avail_in = stored.size() - blockHeaderSize;
      stream.next_out = reinterpret_cast<unsigned char*>(target.data());
      stream.avail_out = target.size();
      bool const isFull = step() && stream.avail_out == 0;
      end(&stream);
      return isFull;
    };
#ifdef SEPTUM_HAS_ZLIB
    if (z_stream stream{}; algorithm == "ZL" && inflateInit(&stream) == Z_OK)
      return fill(stream, [&] { return inflate(&stream, Z_NO_FLUSH) >= Z_OK; }, inflateEnd);
#endif
#ifdef SEPTUM_HAS_LZMA
    if (lzma_stream stream{}; algorithm == "XZ" && lzma_stream_decoder(&stream, UINT64_MAX, 0) == LZMA_OK)
      return fill(stream, [&] { return lzma_code(&stream, LZMA_RUN) <= LZMA_STREAM_END; }, lzma_end);
#endif
    return false;
  }

}  // namespace septum::internal
