#pragma once

// What the output of septum.hiprewrite calls.
//
// `kernel<<<grid, block>>>(a, b)` becomes `(PendingLaunch(grid, block), kernel(a, b))`, so the compiler resolves
// overloads, deduces templates and converts arguments as for any call. Every kernel starts with
// `if (pendingLaunch) return Kernel<...>::launch(a, b);`, which queues it instead of running it.

#include <hip/hip_runtime_api.h>

#include <tuple>
#include <type_traits>
#include <utility>

#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/BlockScheduler.h"
#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/Sweep.h"
#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/ThreadState.h"

namespace septum::internal {
  class KernelCall;

  struct KernelInfo {
    /// Null if the kernel takes arguments and there are none.
    KernelCall* (*bind)(void** arguments);
    /// From `__launch_bounds__`; 0 without.
    unsigned maxThreads = 0;
    /// Whether it has the second form that Sweep.h describes.
    bool sweeps = false;
    /// Whether its last grid was worth sharing among threads. Accessed atomically.
    bool wasLong = true;
  };

  /// A kernel with its arguments.
  class KernelCall {
  public:
    explicit KernelCall(KernelInfo& info) : info_(info) {}
    KernelCall(KernelCall const&) = delete;
    KernelCall& operator=(KernelCall const&) = delete;
    virtual ~KernelCall() = default;

    /// Runs the block's threads one after another, up to the end of the first that meets a barrier.
    virtual void runBlock() const noexcept = 0;
    virtual void runThread() const noexcept = 0;
    KernelInfo& info() const { return info_; }

  private:
    KernelInfo& info_;
  };

  bool registerKernel(void const* address, KernelInfo& info);

  class PendingLaunch {
  public:
    PendingLaunch(dim3 grid, dim3 block, size_t sharedBytes = 0, hipStream_t stream = nullptr)
        : grid_(grid),
          block_(block),
          sharedBytes_(sharedBytes),
          stream_(stream),
          outer_(std::exchange(pendingLaunch, this)) {}
    PendingLaunch(PendingLaunch const&) = delete;
    PendingLaunch& operator=(PendingLaunch const&) = delete;
    ~PendingLaunch() { pendingLaunch = outer_; }

    /// Takes ownership of the call.
    void submit(KernelCall* call) const;

  private:
    dim3 grid_;
    dim3 block_;
    size_t sharedBytes_;
    hipStream_t stream_;
    PendingLaunch* outer_;  // an argument of one launch may make another
  };

  struct DynamicShared {
    template <class Array>
    operator Array&() const {
      return *static_cast<Array*>(dynamicSharedMemory());
    }
  };

  template <class T>
  struct Unrestricted : std::type_identity<T> {};
  template <class T>
  struct Unrestricted<T* __restrict__> : std::type_identity<T*> {};

  /// In a template, g++ keeps `__restrict__` in a type made with `decltype`, which then differs from the kernel's own.
  template <class... Parameters>
  using KernelSignature = void(typename Unrestricted<std::remove_cv_t<Parameters>>::type...);

  constexpr unsigned launchBound(unsigned maxThreads, unsigned /*minWarps*/ = 0, unsigned /*maxBlocks*/ = 0) {
    return maxThreads;
  }

  // Local to each file, since two libraries may each have a kernel of one name.
  namespace {
    template <class Signature, Signature* function, unsigned maxThreads, bool sweeps>
    class Kernel;

    template <class... Parameters, void (*function)(Parameters...), unsigned maxThreads, bool sweeps>
    class Kernel<void(Parameters...), function, maxThreads, sweeps> final : public KernelCall {
    public:
      [[gnu::noinline, gnu::cold]] static void launch(Parameters... arguments) {
        static_cast<void>(&registered_);
        pendingLaunch->submit(new Kernel(arguments...));
      }

      [[gnu::flatten]] void runBlock() const noexcept override {
        // Copies, which the kernel's stores cannot alias.
        auto const arguments = arguments_;
        dim3 const size = blockDim;
        for (unsigned z = 0; z < size.z; ++z) {
          for (unsigned y = 0; y < size.y; ++y) {
            threadIdx.z = z;
            threadIdx.y = y;
            for (unsigned x = 0; x < size.x; ++x) {
              threadIdx.x = x;
              // Lets the compiler drop these tests from a kernel that calls nothing.
              if (pendingLaunch != nullptr || onFibers() || !runsKernel || (sweeps && blocksToSweep != 0)) {
                __builtin_unreachable();
              }
              call(arguments, Indices{});
              if (onFibers()) {
                return;
              }
            }
          }
        }
      }

      void runThread() const noexcept override { call(arguments_, Indices{}); }

    private:
      using Indices = std::index_sequence_for<Parameters...>;

      explicit Kernel(Parameters const&... arguments) : KernelCall(info_), arguments_(arguments...) {}

      template <size_t... i>
      static void call([[maybe_unused]] std::tuple<Parameters...> const& arguments, std::index_sequence<i...>) {
        function(std::get<i>(arguments)...);
      }

      template <class Parameter>
      static Parameter const& argumentAt(void* address) {
        if constexpr (std::is_reference_v<Parameter>) {
          return **static_cast<std::remove_reference_t<Parameter>**>(address);
        } else {
          return *static_cast<Parameter const*>(address);
        }
      }

      static KernelCall* bind(void** arguments) {
        return [arguments]<size_t... i>(std::index_sequence<i...>) -> KernelCall* {
          bool const complete = ((arguments != nullptr && arguments[i] != nullptr) && ...);
          return complete ? new Kernel(argumentAt<Parameters>(arguments[i])...) : nullptr;
        }(Indices{});
      }

      static inline constinit KernelInfo info_{&bind, maxThreads, sweeps};
      static inline bool const registered_ = registerKernel(reinterpret_cast<void const*>(function), info_);

      std::tuple<Parameters...> arguments_;
    };
  }  // namespace
}  // namespace septum::internal
