#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>

#include "HeterogeneousCore/Alpaka/interface/detail/Gpu.h"
#include "HeterogeneousCore/Alpaka/interface/detail/GpuThread.h"
#include "HeterogeneousCore/Alpaka/interface/detail/Launch.h"

namespace alpaka {

#ifdef SEPTUM_ALPAKA_DEVICE_COMPILER
  namespace detail {
    template <class TAcc, class TKernel, class... Arguments>
    __global__ void runKernel(Vec<Dim<TAcc>, Idx<TAcc>> elements, TKernel kernel, Arguments... arguments) {
      TAcc const acc(elements);
      kernel(acc, arguments...);
    }
  }  // namespace detail
#endif

  template <class TDim, class TIdx>
  class AccGpu : public detail::GpuThread {
    static_assert(TDim::value <= 3, "a GPU's grid has at most three dimensions");
    using Index = Vec<TDim, TIdx>;

  public:
    using DeviceType = DevGpu;
    using DimType = TDim;
    using IdxType = TIdx;

    ALPAKA_FN_ACC explicit AccGpu(Index const& elements) : elements_(elements) {}
    AccGpu(AccGpu const&) = delete;
    AccGpu& operator=(AccGpu const&) = delete;

    ALPAKA_FN_HOST_ACC Index gridBlocks() const { return indexOf(read(Place::gridBlocks)); }
    ALPAKA_FN_HOST_ACC Index blockThreads() const { return indexOf(read(Place::blockThreads)); }
    ALPAKA_FN_HOST_ACC Index threadElements() const { return elements_; }
    ALPAKA_FN_HOST_ACC Index blockIndex() const { return indexOf(read(Place::blockIndex)); }
    ALPAKA_FN_HOST_ACC Index threadIndex() const { return indexOf(read(Place::threadIndex)); }

    static AccDevProps<TDim, TIdx> limitsOn(DevGpu const& device) {
      hipDeviceProp_t const& all = device.properties();
      auto const extent = [](int const* xyz) { return indexOf(dim3(xyz[0], xyz[1], xyz[2])); };
      constexpr TIdx most = std::numeric_limits<TIdx>::max();
      return {.m_multiProcessorCount = static_cast<TIdx>(all.multiProcessorCount),
              .m_gridBlockExtentMax = extent(all.maxGridSize),
              .m_gridBlockCountMax = most,
              .m_blockThreadExtentMax = extent(all.maxThreadsDim),
              .m_blockThreadCountMax = static_cast<TIdx>(all.maxThreadsPerBlock),
              .m_threadElemExtentMax = Index::all(most),
              .m_threadElemCountMax = most,
              .m_sharedMemSizeBytes = all.sharedMemPerBlock,
              .m_globalMemSizeBytes = all.totalGlobalMem};
    }

#ifdef SEPTUM_ALPAKA_DEVICE_COMPILER
    template <class TKernel, class... Arguments>
    static void launch(QueueGpu const& queue,
                       WorkDivMembers<TDim, TIdx> const& work,
                       std::size_t sharedBytes,
                       TKernel const& kernel,
                       Arguments... arguments) {
      dim3 const blocks = dim3Of(work.gridBlocks()), threads = dim3Of(work.blockThreads());
      // Under nvcc, g++ warns of a capture whose type is in an unnamed namespace.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wattributes"
      queue.launch([&](hipStream_t stream) {
        detail::runKernel<AccGpu, TKernel, Arguments...>
            <<<blocks, threads, sharedBytes, stream>>>(work.threadElements(), kernel, arguments...);
      });
#pragma GCC diagnostic pop
    }
#else
    template <class TKernel, class... Arguments>
    static void launch(auto const&...) {
      static_assert(sizeof(TKernel) == 0, "kernels are launched only from a file whose name ends in .dev.cc");
    }
#endif

  private:
    ALPAKA_FN_HOST_ACC static Index indexOf(dim3 place) {
      unsigned const xyz[] = {place.x, place.y, place.z};
      Index index;
      for (std::size_t d = 0; d != TDim::value; ++d)
        index[d] = static_cast<TIdx>(xyz[TDim::value - 1 - d]);
      return index;
    }

    static dim3 dim3Of(Index const& extent) {
      unsigned xyz[] = {1, 1, 1};
      std::reverse_copy(extent.begin(), extent.end(), xyz);
      return {xyz[0], xyz[1], xyz[2]};
    }

    Index elements_;
  };

#ifdef ALPAKA_ACC_GPU_CUDA_ENABLED
  template <class TDim, class TIdx>
  using AccGpuCudaRt = AccGpu<TDim, TIdx>;
#else
  template <class TDim, class TIdx>
  using AccGpuHipRt = AccGpu<TDim, TIdx>;
#endif

}  // namespace alpaka
