#pragma once

#include <cstdint>

#include <alpaka/alpaka.hpp>

#include "FWCore/Utilities/interface/stringize.h"
#include "HeterogeneousCore/AlpakaInterface/interface/Backend.h"

namespace alpaka_common {

  using Idx = std::uint32_t;
  using Extent = std::uint32_t;
  using Offsets = std::uint32_t;

  using Dim0D = ::alpaka::DimInt<0U>;
  using Dim1D = ::alpaka::DimInt<1U>;
  using Dim2D = ::alpaka::DimInt<2U>;
  using Dim3D = ::alpaka::DimInt<3U>;

  template <class TDim>
  using Vec = ::alpaka::Vec<TDim, Idx>;
  using Scalar = Vec<Dim0D>;
  using Vec1D = Vec<Dim1D>;
  using Vec2D = Vec<Dim2D>;
  using Vec3D = Vec<Dim3D>;

  template <class TDim>
  using WorkDiv = ::alpaka::WorkDivMembers<TDim, Idx>;
  using WorkDiv1D = WorkDiv<Dim1D>;
  using WorkDiv2D = WorkDiv<Dim2D>;
  using WorkDiv3D = WorkDiv<Dim3D>;

  using DevHost = ::alpaka::DevCpu;
  using PlatformHost = ::alpaka::PlatformCpu;

}  // namespace alpaka_common

namespace cms::alpakatools {
  using namespace ::alpaka_common;
}

#if defined(ALPAKA_ACC_CPU_B_SEQ_T_SEQ_ENABLED)
#define ALPAKA_ACCELERATOR_NAMESPACE alpaka_serial_sync
#define ALPAKA_TYPE_SUFFIX SerialSync
namespace alpaka_serial_sync {
  using Queue = ::alpaka::QueueCpuBlocking;
  template <class TDim>
  using Acc = ::alpaka::AccCpuSerial<TDim, ::alpaka_common::Idx>;
}  // namespace alpaka_serial_sync

#elif defined(ALPAKA_ACC_GPU_CUDA_ENABLED)
#define ALPAKA_ACCELERATOR_NAMESPACE alpaka_cuda_async
#define ALPAKA_TYPE_SUFFIX CudaAsync
namespace alpaka_cuda_async {
  using Queue = ::alpaka::QueueCudaRtNonBlocking;
  template <class TDim>
  using Acc = ::alpaka::AccGpuCudaRt<TDim, ::alpaka_common::Idx>;
}  // namespace alpaka_cuda_async

#elif defined(ALPAKA_ACC_GPU_HIP_ENABLED)
#define ALPAKA_ACCELERATOR_NAMESPACE alpaka_rocm_async
#define ALPAKA_TYPE_SUFFIX ROCmAsync
namespace alpaka_rocm_async {
  using Queue = ::alpaka::QueueHipRtNonBlocking;
  template <class TDim>
  using Acc = ::alpaka::AccGpuHipRt<TDim, ::alpaka_common::Idx>;
}  // namespace alpaka_rocm_async
#endif

#ifdef ALPAKA_ACCELERATOR_NAMESPACE

namespace ALPAKA_ACCELERATOR_NAMESPACE {
  using namespace ::alpaka_common;

  using Device = ::alpaka::Dev<Queue>;
  using Platform = ::alpaka::Platform<Device>;
  using Event = ::alpaka::Event<Queue>;
  using Acc1D = Acc<Dim1D>;
  using Acc2D = Acc<Dim2D>;
  using Acc3D = Acc<Dim3D>;

  inline constexpr auto kBackend = ::cms::alpakatools::Backend::ALPAKA_TYPE_SUFFIX;
}  // namespace ALPAKA_ACCELERATOR_NAMESPACE

#define SEPTUM_DETAIL_PASTE(name, suffix) name##suffix
#define SEPTUM_DETAIL_EXPAND_AND_PASTE(name, suffix) SEPTUM_DETAIL_PASTE(name, suffix)
#define ALPAKA_TYPE_ALIAS(name) SEPTUM_DETAIL_EXPAND_AND_PASTE(name, ALPAKA_TYPE_SUFFIX)
#define ALPAKA_TYPE_ALIAS_NAME(name) EDM_STRINGIZE(ALPAKA_TYPE_ALIAS(name))
#define DECLARE_ALPAKA_TYPE_ALIAS(name) using ALPAKA_TYPE_ALIAS(name) = ::ALPAKA_ACCELERATOR_NAMESPACE::name

#endif
