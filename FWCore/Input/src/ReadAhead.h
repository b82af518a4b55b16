#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace septum::internal {

  /// A queue of chunks that tasks of the job's thread pool fill, each task one part (a column, say) of one chunk.
  /// Within a stripe of consecutive chunks, a part is filled in order, as it is read through one cursor. Different
  /// parts and different stripes are filled in parallel, the oldest chunk first.
  class ReadAhead {
  public:
    using Filler = std::function<void(std::size_t part)>;

    struct Options {
      std::size_t parts;
      /// Whether a chunk's other parts wait for its first.
      bool firstPartLeads;
    };

    explicit ReadAhead(Options options);
    ReadAhead(ReadAhead const&) = delete;
    ReadAhead& operator=(ReadAhead const&) = delete;
    /// Lets the parts that are being filled finish, and begins no other.
    ~ReadAhead();

    /// Adds a chunk, which `fill` refers to.
    void push(Filler fill, bool beginsStripe);
    /// Removes the oldest chunk, and fills parts until that is complete. Throws what one of its parts has thrown.
    /// Returns whether it was complete already.
    bool pop();

  private:
    class Work;
    /// Shared with tasks, which may start only when the file, or the job, has ended.
    std::shared_ptr<Work> work_;
  };

}  // namespace septum::internal
