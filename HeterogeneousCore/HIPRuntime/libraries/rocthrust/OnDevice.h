#pragma once

#include <hip/hip_runtime_api.h>
#include <thrust/system/system_error.h>

#include <exception>
#include <optional>
#include <type_traits>

#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/Kernel.h"

namespace septum::internal {
  inline void throwAsThrust(hipError_t error) {
    if (error != hipSuccess) {
      throw thrust::system_error(error, thrust::system_category(), hipGetErrorName(error));
    }
  }

  /// Before the host touches one element of the device's memory.
  inline void awaitNullStream() {
    if (!runsKernel) {
      throwAsThrust(hipStreamSynchronize(nullptr));
    }
  }

  /// A kernel of one thread. It needs no rewriting, so host sources can launch it too.
  template <class Work>
  class SerialKernel final : public KernelCall {
  public:
    SerialKernel(Work& work, std::exception_ptr& failure) : KernelCall(info_), work_(work), failure_(failure) {}

    void runBlock() const noexcept override {
      threadIdx = {};
      runThread();
    }
    void runThread() const noexcept override {
      try {
        work_();
      } catch (...) {
        failure_ = std::current_exception();
      }
    }

  private:
    static inline constinit KernelInfo info_{.bind = nullptr, .wasLong = false};
    Work& work_;
    std::exception_ptr& failure_;
  };

  /// Runs `work` as device code, in its stream's order, and waits for it.
  template <class Work>
  auto runOnDevice(hipStream_t stream, Work work) -> decltype(work()) {
    if (runsKernel) {
      return work();
    }
    if constexpr (std::is_void_v<decltype(work())>) {
      std::exception_ptr failure;
      PendingLaunch(1, 1, 0, stream).submit(new SerialKernel(work, failure));
      throwAsThrust(hipStreamSynchronize(stream));
      if (failure) {
        std::rethrow_exception(failure);
      }
    } else {
      std::optional<decltype(work())> result;
      runOnDevice(stream, [&] { result.emplace(work()); });
      return *std::move(result);
    }
  }
}  // namespace septum::internal
