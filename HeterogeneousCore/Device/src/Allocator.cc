#include "HeterogeneousCore/Device/interface/detail/Allocator.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#include "FWCore/Utilities/interface/CallContext.h"
#include "FWCore/Utilities/interface/Exception.h"
#include "HeterogeneousCore/HIPRuntime/interface/detail/Checking.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal::offload {

  namespace {
    constexpr std::size_t largestRequest = std::size_t{1} << 48;

    /// Powers of two, so that batches of unequal sizes share blocks; above 16 MiB, steps that waste less.
    std::size_t blockSizeFor(std::size_t bytes) {
      std::size_t const power = std::bit_ceil(std::max<std::size_t>(bytes, 256));
      std::size_t const step = power / 8;
      return power <= std::size_t{16} << 20 ? power : (bytes + step - 1) / step * step;
    }
  }  // namespace

  Allocator::~Allocator() { releaseCache(); }

  Allocator::Block Allocator::take(std::size_t bytes, DeviceStream& stream) {
    std::size_t const size = blockSizeFor(std::min(bytes, largestRequest));
    if (void* const data = reuse(size, stream)) {
      if (isChecking() && device_ == pinned)
        std::memset(data, poisonByte, size);
      else if (isChecking())
        static_cast<void>(hipMemsetAsync(data, poisonByte, size, stream.handle));
      return {data, size};
    }
    std::lock_guard const lock(mutex_);
    // Other threads may give blocks back meanwhile, so one release need not be the last.
    do {
      if (void* const data = askDriver(size))
        return {data, size};
    } while (releaseCache());
    refuse(bytes);
  }

  void Allocator::giveBack(Block block, DeviceStream& stream, Ticket ticket) noexcept {
    FreeLists& lists = freeLists_[stream.index];
    std::lock_guard const lock(lists.mutex);
    lists.bySize[block.size].push_back({block.data, &stream, ticket});
  }

  void* Allocator::reuse(std::size_t size, DeviceStream& stream) {
    // A stream orders the uses of device memory. It does not order the host's writes to pinned memory.
    auto const isFree = [&](Cached const& block) {
      return (block.stream == &stream && device_ != pinned) || block.stream->hasFinished(block.ticket);
    };
    for (unsigned step = 0; step < streamsOfDevice; ++step) {
      FreeLists& lists = freeLists_[(stream.index + step) % streamsOfDevice];
      std::lock_guard const lock(lists.mutex);
      auto const bin = lists.bySize.find(size);
      if (bin == lists.bySize.end())
        continue;
      auto& blocks = bin->second;
      if (auto const found = std::find_if(blocks.rbegin(), blocks.rend(), isFree); found != blocks.rend()) {
        void* const data = std::exchange(*found, blocks.back()).data;
        blocks.pop_back();
        ++lists.reuses;
        return data;
      }
    }
    return nullptr;
  }

  void* Allocator::askDriver(std::size_t size) {
    if (size >= largestRequest || (cap_ != 0 && held_ + size > cap_))
      return nullptr;
    void* data = nullptr;
    hipError_t const allocation = device_ == pinned ? hipHostMalloc(&data, size, pinnedFlags) : hipMalloc(&data, size);
    if (allocation == hipErrorOutOfMemory) {
      static_cast<void>(hipGetLastError());
      return nullptr;
    }
    hipCheck(allocation);
    ++allocations_;
    held_ += size;
    mostHeld_ = std::max(mostHeld_, held_);
    return data;
  }

  // This waits for the device, as the driver's own freeing does. A fault that it meets is reported by other waits.
  bool Allocator::releaseCache() {
    std::size_t const before = held_;
    for (FreeLists& lists : freeLists_) {
      std::unique_lock lock(lists.mutex);
      auto const bins = std::exchange(lists.bySize, {});
      lock.unlock();
      for (auto const& [size, blocks] : bins)
        for (Cached const& block : blocks) {
          if (!block.stream->hasFinished(block.ticket))
            static_cast<void>(hipStreamSynchronize(block.stream->handle));
          static_cast<void>(device_ == pinned ? hipHostFree(block.data) : hipFree(block.data));
          held_ -= size;
        }
    }
    releases_ += held_ != before;
    return held_ != before;
  }

  void Allocator::refuse(std::size_t bytes) const {
    cms::Exception error("DeviceOutOfMemory");
    error << "Module '" << (currentCall && currentCall->module ? currentCall->module->moduleLabel() : "") << "' wants "
          << bytes << " bytes of " << name() << ". With the cache released, " << held_ << " bytes are in use, and ";
    if (cap_ != 0 && held_ + blockSizeFor(std::min(bytes, largestRequest)) > cap_)
      error << "ROCmService.allocator." << (device_ == pinned ? "pinnedMiB" : "deviceMiB") << " allows " << cap_ << '.';
    else
      error << "the driver has too little left.";
    throw error << " A smaller batchSize, or fewer streams or events in flight, would need less.";
  }

  std::string Allocator::name() const {
    return device_ == pinned ? "pinned memory" : "device " + std::to_string(device_) + "'s memory";
  }

  std::string Allocator::statistics() {
    std::lock_guard const lock(mutex_);
    std::uint64_t reuses = 0;
    for (FreeLists& lists : freeLists_) {
      std::lock_guard const listsLock(lists.mutex);
      reuses += lists.reuses;
    }
    return name() + ": " + std::to_string(mostHeld_) + " bytes at most, " + std::to_string(allocations_) +
           " allocations, " + std::to_string(reuses) + " reuses, " + std::to_string(releases_) + " releases";
  }

}  // namespace septum::internal::offload
