#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include "HeterogeneousCore/Alpaka/interface/detail/Traits.h"
#include "HeterogeneousCore/Alpaka/interface/detail/Vec.h"

namespace alpaka {

  template <class TDim, class TIdx>
  struct WorkDivMembers {
    using DimType = TDim;
    using IdxType = TIdx;

    ALPAKA_FN_HOST_ACC constexpr WorkDivMembers(Vec<TDim, TIdx> const& blocks,
                                                Vec<TDim, TIdx> const& threads,
                                                Vec<TDim, TIdx> const& elements)
        : m_gridBlockExtent(blocks), m_blockThreadExtent(threads), m_threadElemExtent(elements) {}

    ALPAKA_FN_HOST_ACC constexpr Vec<TDim, TIdx> gridBlocks() const { return m_gridBlockExtent; }
    ALPAKA_FN_HOST_ACC constexpr Vec<TDim, TIdx> blockThreads() const { return m_blockThreadExtent; }
    ALPAKA_FN_HOST_ACC constexpr Vec<TDim, TIdx> threadElements() const { return m_threadElemExtent; }

    friend bool operator==(WorkDivMembers const&, WorkDivMembers const&) = default;
    friend std::ostream& operator<<(std::ostream& out, WorkDivMembers const& work) {
      return out << work.gridBlocks() << " blocks of " << work.blockThreads() << " threads of " << work.threadElements()
                 << " elements";
    }

    Vec<TDim, TIdx> m_gridBlockExtent, m_blockThreadExtent, m_threadElemExtent;
  };

  template <class Blocks, class Threads, class Elements>
    requires std::is_integral_v<Blocks>
  WorkDivMembers(Blocks, Threads, Elements) -> WorkDivMembers<DimInt<1>, std::common_type_t<Blocks, Threads, Elements>>;

  template <class TDim, class TIdx>
  struct AccDevProps {
    TIdx m_multiProcessorCount;
    Vec<TDim, TIdx> m_gridBlockExtentMax;
    TIdx m_gridBlockCountMax;
    Vec<TDim, TIdx> m_blockThreadExtentMax;
    TIdx m_blockThreadCountMax;
    Vec<TDim, TIdx> m_threadElemExtentMax;
    TIdx m_threadElemCountMax;
    std::size_t m_sharedMemSizeBytes, m_globalMemSizeBytes;
  };

  template <concepts::Acc TAcc>
  AccDevProps<Dim<TAcc>, Idx<TAcc>> getAccDevProps(Dev<TAcc> const& device) {
    return TAcc::limitsOn(device);
  }

  namespace detail {
    template <class T>
    struct Unrestricted {
      using type = T;
    };
    template <class T>
    struct Unrestricted<T* __restrict__> {
      using type = T*;
    };
    template <class T>
    using KernelArgument = typename Unrestricted<std::decay_t<T>>::type;

    // On the host, nvcc puts a type of its own in the place of a device's lambda.
    template <class T>
    inline constexpr bool canGoToDevice =
        std::is_trivially_copyable_v<T> || std::is_empty_v<T>
#ifdef __NVCC__
        || __nv_is_extended_device_lambda_closure_type(T) || __nv_is_extended_host_device_lambda_closure_type(T)
#endif
        ;

    template <class Start>
    struct KernelTask {
      Start start;
    };
  }  // namespace detail

  template <concepts::Acc TAcc, concepts::Queue TQueue, class TIdx, class TKernel, class... Arguments>
  void exec(TQueue const& queue,
            WorkDivMembers<Dim<TAcc>, TIdx> const& workDiv,
            TKernel const& kernel,
            Arguments&&... arguments) {
    static_assert(std::is_same_v<Dev<TQueue>, Dev<TAcc>>, "the queue and the accelerator are of different back ends");
    static_assert(detail::canGoToDevice<TKernel>, "a kernel must be trivially copyable");
    static_assert((detail::canGoToDevice<detail::KernelArgument<Arguments>> && ...),
                  "a kernel's arguments must be trivially copyable: pass a buffer's data(), or a collection's view()");
    WorkDivMembers<Dim<TAcc>, Idx<TAcc>> const work(workDiv.gridBlocks(), workDiv.blockThreads(),
                                                    workDiv.threadElements());
    for (auto const blocks : work.m_gridBlockExtent)
      if (blocks == 0)
        return;
    std::size_t const sharedBytes = trait::BlockSharedMemDynSizeBytes<TKernel, TAcc>::getBlockSharedMemDynSizeBytes(
        kernel, work.m_blockThreadExtent, work.m_threadElemExtent,
        static_cast<detail::KernelArgument<Arguments> const&>(arguments)...);
    TAcc::template launch<TKernel, detail::KernelArgument<Arguments>...>(queue, work, sharedBytes, kernel,
                                                                         arguments...);
  }

  template <concepts::Acc TAcc, class TWorkDiv, class TKernel, class... Arguments>
  auto createTaskKernel(TWorkDiv const& workDiv, TKernel const& kernel, Arguments... arguments) {
    auto start = [=](auto const& queue) { ::alpaka::exec<TAcc>(queue, workDiv, kernel, arguments...); };
    return detail::KernelTask<decltype(start)>{start};
  }

  template <concepts::Queue TQueue, class Start>
  void enqueue(TQueue const& queue, detail::KernelTask<Start> const& task) {
    task.start(queue);
  }

}  // namespace alpaka
