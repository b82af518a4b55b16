#include "FWCore/Input/src/ChunkPool.h"

namespace septum::internal {

  std::shared_ptr<Chunk> ChunkPool::take() {
    auto const giveBack = [home = std::weak_ptr(spares_)](Chunk* used) {
      std::unique_ptr<Chunk> chunk{used};
      chunk->clear();
      if (auto const spares = home.lock()) {
        std::scoped_lock const lock{spares->mutex};
        spares->chunks.push_back(std::move(chunk));
      }
    };
    std::unique_ptr<Chunk> chunk;
    if (std::scoped_lock const lock{spares_->mutex}; !spares_->chunks.empty()) {
      chunk = std::move(spares_->chunks.back());
      spares_->chunks.pop_back();
    }
    return {chunk ? chunk.release() : new Chunk, giveBack};
  }

}  // namespace septum::internal
