#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

namespace septum::internal {

  /// How large a job's chunks are, and how many are read ahead. Both start small, for the sake of short jobs.
  class ReadingPace {
  public:
    /// Takes the memory that all entries of each requested column need.
    void beginFile(std::uint64_t entries, std::span<std::uint64_t const> columnBytes);

    /// Whether the threads outnumber the columns, so that several stripes of the file must be decoded at once.
    bool needsStripes() const { return furtherStripes_ > 0; }
    std::uint64_t fullChunk() const { return fullChunk_; }

    /// The entries of the next chunk, of which no more than `available` exist and `wanted` are likely to be used.
    std::uint64_t takeChunk(std::uint64_t available, std::uint64_t wanted);
    /// How many chunks to have in hand where stripes have so many entries.
    std::size_t chunksAhead(std::uint64_t stripe) const;
    /// A chunk was not ready when it was needed.
    void noteWait();

  private:
    std::uint64_t entriesTaken_ = 0;
    /// It grows only while decoding is what the job waits for, so a job of heavy modules holds few chunks.
    std::size_t chunksEarned_ = 1;

    std::uint64_t fullChunk_ = 1;
    std::size_t fewestChunks_ = 1, mostChunks_ = 1;
    double furtherStripes_ = 0;
  };

}  // namespace septum::internal
