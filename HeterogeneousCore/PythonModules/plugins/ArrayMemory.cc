#include "HeterogeneousCore/PythonModules/plugins/ArrayMemory.h"

#include <utility>

#include "HeterogeneousCore/HIPRuntime/interface/Backend.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal {

  namespace {
    constexpr std::intptr_t unorderedStream = -1, legacyDefaultStream = 1;

    void orderBehind(hipStream_t later, hipStream_t earlier) {
      hipEvent_t event = nullptr;
      hipCheck(hipEventCreateWithFlags(&event, hipEventDisableTiming));
      hipError_t result = hipEventRecord(event, earlier);
      if (result == hipSuccess)
        result = hipStreamWaitEvent(later, event, 0);
      static_cast<void>(hipEventDestroy(event));
      hipCheck(result);
    }
  }  // namespace

  ArrayMemory::~ArrayMemory() {
    for (Taken const& taken : usedElsewhere_)
      giveBack(taken);
  }

  // The other streams may have been destroyed, so they cannot be followed.
  void ArrayMemory::reclaim() {
    std::unique_lock lock(mutex_);
    std::vector<Taken> const blocks = std::exchange(usedElsewhere_, {});
    lock.unlock();
    if (blocks.empty())
      return;
    hipError_t const result = hipDeviceSynchronize();
    for (Taken const& taken : blocks)
      giveBack(taken);
    hipCheck(result);
  }

  void ArrayMemory::giveBack(Taken taken) noexcept {
    devices_->memoryOf(taken.stream->device).giveBack(taken.block, *taken.stream, taken.stream->nextTicket());
  }

  ArrayBlock::ArrayBlock(std::shared_ptr<ArrayMemory> memory, offload::DeviceStream& stream, std::size_t bytes)
      : memory_(std::move(memory)),
        bytes_(bytes),
        taken_{memory_->devices_->memoryOf(stream.device).take(bytes, stream), &stream} {}

  ArrayBlock::~ArrayBlock() {
    if (isUsedElsewhere_) {
      std::scoped_lock const lock(memory_->mutex_);
      memory_->usedElsewhere_.push_back(taken_);
    } else {
      memory_->giveBack(taken_);
    }
  }

  std::shared_ptr<ArrayBlock> ArrayBlock::duplicate() const {
    DeviceScope const scope(device());
    auto copy = std::make_shared<ArrayBlock>(memory_, *taken_.stream, bytes_);
    hipCheck(hipMemcpyAsync(copy->data(), data(), bytes_, hipMemcpyDeviceToDevice, taken_.stream->handle));
    return copy;
  }

  void ArrayBlock::lendTo(std::intptr_t stream) {
    auto* const own = taken_.stream->handle.get();
    DeviceScope const scope(device());
    if (backendName() == "cpu") {
      hipCheck(hipStreamSynchronize(own));
    } else if (stream != reinterpret_cast<std::intptr_t>(own)) {
      isUsedElsewhere_ = true;
      if (stream != unorderedStream)  // NOLINTNEXTLINE(performance-no-int-to-ptr)
        orderBehind(stream == legacyDefaultStream ? nullptr : reinterpret_cast<hipStream_t>(stream), own);
    }
  }

}  // namespace septum::internal
