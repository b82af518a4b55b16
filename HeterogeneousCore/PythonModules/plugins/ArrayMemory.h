#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <vector>

#include "HeterogeneousCore/Device/interface/detail/Devices.h"

// Memory that Python may keep for as long as it likes, and give up on any thread.
namespace septum::internal {

  /// Keeps the devices for one module's arrays.
  class ArrayMemory {
  public:
    ArrayMemory() = default;
    ArrayMemory(ArrayMemory const&) = delete;
    ArrayMemory& operator=(ArrayMemory const&) = delete;
    ~ArrayMemory();

    /// Takes back the arrays that other streams have used. If there are any, it waits for the current device.
    void reclaim();

  private:
    friend class ArrayBlock;

    struct Taken {
      offload::Allocator::Block block;
      offload::DeviceStream* stream;
    };

    void giveBack(Taken taken) noexcept;

    std::shared_ptr<offload::Devices> const devices_ = offload::sharedDevices();
    std::mutex mutex_;
    std::vector<Taken> usedElsewhere_;
  };

  /// The bytes of one array, which work on `stream` fills.
  class ArrayBlock {
  public:
    ArrayBlock(std::shared_ptr<ArrayMemory> memory, offload::DeviceStream& stream, std::size_t bytes);
    ArrayBlock(ArrayBlock const&) = delete;
    ArrayBlock& operator=(ArrayBlock const&) = delete;
    ~ArrayBlock();

    void* data() const { return taken_.block.data; }
    int device() const { return taken_.stream->device; }
    std::shared_ptr<ArrayBlock> duplicate() const;

    /// Orders a reader behind the work that fills it. The stream is a number of the `__dlpack__` protocol. On the CPU
    /// the reader is the calling thread, so this waits.
    void lendTo(std::intptr_t stream);

  private:
    std::shared_ptr<ArrayMemory> const memory_;
    std::size_t const bytes_;
    ArrayMemory::Taken const taken_;
    std::atomic<bool> isUsedElsewhere_ = false;
  };

}  // namespace septum::internal
