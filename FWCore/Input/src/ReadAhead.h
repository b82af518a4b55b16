#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "FWCore/Input/src/Chunk.h"

namespace septum::internal {

  /// A queue of chunks that the job's idle threads fill. Each lane (a column, say) takes the chunks in order, on one
  /// thread at a time; different lanes run in parallel, and need not keep pace.
  class ReadAhead {
  public:
    using Lane = std::function<void(Chunk&)>;

    explicit ReadAhead(std::vector<Lane> lanes);
    ReadAhead(ReadAhead const&) = delete;
    ReadAhead& operator=(ReadAhead const&) = delete;
    /// Lets the lanes finish the chunks that they are at, and begin no other.
    ~ReadAhead();

    /// How many chunks to add now. With one thread, none are read ahead.
    std::size_t room() const;
    bool empty() const { return size_ == 0; }
    /// A chunk that has an error is left as it is.
    void push(Chunk& chunk);
    /// Takes the oldest chunk, and helps until all lanes have passed it. A lane's exception is left in the chunk.
    Chunk& pop();

  private:
    class Work;
    /// Shared with tasks, which may start only when the file, or the job, has ended.
    std::shared_ptr<Work> work_;
    std::size_t size_ = 0;
  };

}  // namespace septum::internal
