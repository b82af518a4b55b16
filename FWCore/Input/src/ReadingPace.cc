#include "FWCore/Input/src/ReadingPace.h"

#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <bit>

namespace septum::internal {

  namespace {
    constexpr std::uint64_t firstChunkEntries = 1 << 12, fullChunkEntries = 1 << 15;
    constexpr std::uint64_t fullChunkBytes = 4 << 20, bytesAheadPerThread = 32 << 20;
    constexpr std::uint64_t runAndLumiBytes = 8;
  }  // namespace

  void ReadingPace::beginFile(std::uint64_t entries, std::span<std::uint64_t const> columnBytes) {
    std::uint64_t all = runAndLumiBytes * entries, largest = all;
    for (auto const bytes : columnBytes) {
      all += bytes;
      largest = std::max(largest, bytes);
    }
    auto const entryBytes = std::max<std::uint64_t>(all / entries, 1);
    fullChunk_ = std::bit_floor(std::clamp<std::uint64_t>(fullChunkBytes / entryBytes, 1, fullChunkEntries));

    auto const threads = static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
    // A stripe takes as long as its largest column, and so has work for `all / largest` threads.
    double const stripes = double(threads) * double(largest) / double(std::max(all, largest));
    // The stripe that is being handed out needs no room, and a quarter more makes up for uneven progress.
    furtherStripes_ = threads == 1 ? 0 : std::max(1.25 * stripes - 1, 0.0);
    mostChunks_ =
        threads == 1 ? 1 : std::max<std::size_t>(threads * bytesAheadPerThread / (fullChunk_ * entryBytes), 2);
    fewestChunks_ = std::min(std::max<std::size_t>(static_cast<std::size_t>(3 * stripes), 4), mostChunks_);
  }

  std::uint64_t ReadingPace::takeChunk(std::uint64_t available, std::uint64_t wanted) {
    // A reader may go by the first read of a row group, and many threads soon get through a large one.
    auto const threads = static_cast<std::uint64_t>(tbb::this_task_arena::max_concurrency());
    auto const due = std::bit_floor(std::max(entriesTaken_, firstChunkEntries * threads / 4));
    auto const grown = std::max(std::min(due, wanted), firstChunkEntries);
    auto const size = std::min({grown, fullChunk_, available});
    entriesTaken_ += size;
    return size;
  }

  std::size_t ReadingPace::chunksAhead(std::uint64_t stripe) const {
    auto const chunksInStripe = (stripe + fullChunk_ - 1) / fullChunk_;
    // If the next stripe is out of reach, more chunks would only take memory.
    auto const further = chunksInStripe > mostChunks_ ? 0 : furtherStripes_ * double(chunksInStripe);
    return std::min({fewestChunks_ + static_cast<std::size_t>(further), mostChunks_, chunksEarned_});
  }

  void ReadingPace::noteWait() {
    // The more threads there are, the more a wait costs.
    auto const growth = static_cast<std::size_t>(std::max(tbb::this_task_arena::max_concurrency() / 2, 2));
    chunksEarned_ = std::min(growth * chunksEarned_, mostChunks_);
  }

}  // namespace septum::internal
