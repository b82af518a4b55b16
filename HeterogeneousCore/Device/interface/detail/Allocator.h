#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "HeterogeneousCore/Device/interface/detail/DeviceStream.h"

namespace septum::internal::offload {

  /// Pinned memory that kernels of every device can read and write.
  inline constexpr unsigned pinnedFlags = hipHostMallocPortable | hipHostMallocMapped | hipHostMallocCoherent;

  /// Caches one device's memory, or pinned memory. A block goes back while work may still use it, with the ticket of
  /// that work. Each stream has free lists of its own, so that threads seldom meet.
  class Allocator {
  public:
    struct Block {
      void* data;
      std::size_t size;
    };

    static constexpr int pinned = -1;

    /// `cap` bounds what it holds, in use or cached; 0 for no bound.
    Allocator(int device, std::size_t cap) : device_(device), cap_(cap) {}
    Allocator(Allocator const&) = delete;
    Allocator& operator=(Allocator const&) = delete;
    ~Allocator();

    /// For work on that stream, whose device must be current. The size is rounded up to at least 256 bytes.
    Block take(std::size_t bytes, DeviceStream& stream);
    void giveBack(Block block, DeviceStream& stream, Ticket ticket) noexcept;

    std::string statistics();

  private:
    struct Cached {
      void* data;
      DeviceStream* stream;
      Ticket ticket;
    };

    struct alignas(64) FreeLists {
      std::mutex mutex;
      std::map<std::size_t, std::vector<Cached>> bySize;
      std::uint64_t reuses = 0;
    };

    void* reuse(std::size_t size, DeviceStream& stream);
    void* askDriver(std::size_t size);
    bool releaseCache();
    [[noreturn]] void refuse(std::size_t bytes) const;
    std::string name() const;

    int const device_;
    std::size_t const cap_;
    std::array<FreeLists, streamsOfDevice> freeLists_;

    /// For the rest, and for calls of the driver.
    std::mutex mutex_;
    std::size_t held_ = 0, mostHeld_ = 0;
    std::uint64_t allocations_ = 0, releases_ = 0;
  };

}  // namespace septum::internal::offload
