#pragma once

#include <cstdint>
#include <vector>

namespace septum::internal {

  /// What a source has found out about its input. One process makes it, and each shard's process is given a copy.
  struct SourceIndex {
    /// How many events `nextEvent` would give, after any selection and `skipEvents`.
    std::uint64_t events = 0;
    /// The source's own, such as each file's number of entries.
    std::vector<std::uint64_t> notes;
  };

  /// A second base class for a source that can reach any event without passing those before it.
  class SeekableSource {
  public:
    /// Called before any `nextEvent`. It may stop counting once it has `enough` events.
    virtual SourceIndex makeIndex(std::uint64_t enough) = 0;

    /// Leaves the source as if it had just given its first `events` events, which are at most `index.events`. It may
    /// be called often, and go backwards. From then on, an input that does not match the index is an error.
    virtual void seek(SourceIndex const& index, std::uint64_t events) = 0;

  protected:
    ~SeekableSource() = default;
  };

}  // namespace septum::internal
