#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>
#include <initializer_list>
#include <utility>

#include "FWCore/Histograms/interface/Histogram.h"

namespace septum::internal {

  /// Where the kernels of one call add to a histogram.
  struct FillTarget {
    FillTarget(hipStream_t stream, BookedHistogram& histogram);

    CellLayout layout;
    /// On a GPU: a power of two of copies, one after another, so that few threads compete for any one number.
    double* copies = nullptr;
    unsigned lastCopy = 0, stride = 0;
    /// On the CPU, in place of those.
    ThreadCopies* threadCopies = nullptr;
  };

#ifdef __HIPCC__
  struct AtomicAdd {
    __host__ __device__ static void to([[maybe_unused]] double& number, [[maybe_unused]] double value) {
#if defined(SEPTUM_BACKEND_CPU) || defined(SEPTUM_DETAIL_GPU_PASS)
      atomicAdd(&number, value);
#endif
    }
  };
#endif

}  // namespace septum::internal

namespace septum::device {

  /// How a kernel fills a histogram. Kernels take it by value. It is for the kernels of one call of a module.
  template <std::size_t axes, class = typename internal::AxisIndices<axes>::type>
  class HistogramView;

  template <std::size_t axes, std::size_t... axis>
  class HistogramView<axes, std::index_sequence<axis...>> {
  public:
    /// Takes the module's queue, or a stream of the current device.
    HistogramView(hipStream_t queue, Histogram<axes> const& histogram) : target_(queue, histogram.booked()) {}

#ifdef __HIPCC__
    // As those of `Histogram`.

    __device__ void fill(internal::Coordinate<axis>... values) const {
      unsigned const number = target_.layout.countOf(target_.layout.cellAt(values...));
      if (double* const own = ownCopy())
        internal::PlainAdd::to(own[number], 1);
      else
        internal::AtomicAdd::to(sharedCopy()[number], 1);
    }

    __device__ void fill(internal::Coordinate<axis>... values, double weight) const {
      fillCell(target_.layout.cellAt(values...), weight);
    }

    template <class Weights = std::initializer_list<double>>
    __device__ void fill(internal::Coordinate<axis>... values, double weight, Weights const& varied) const {
      fillCell(target_.layout.cellAt(values...), weight, varied);
    }

  private:
    template <class... Varied>
    __device__ void fillCell(unsigned cell, double weight, Varied const&... varied) const {
      if (double* const own = ownCopy())
        target_.layout.template fill<internal::PlainAdd>(own, cell, weight, varied...);
      else
        target_.layout.template fill<internal::AtomicAdd>(sharedCopy(), cell, weight, varied...);
    }

    __device__ double* ownCopy() const {
#ifdef SEPTUM_BACKEND_CPU
      if (target_.threadCopies) [[likely]]
        return target_.threadCopies->mine();
#endif
      return nullptr;
    }

    __device__ double* sharedCopy() const {
      unsigned const thread = (blockIdx.x + blockIdx.y) * blockDim.x + threadIdx.y * blockDim.x + threadIdx.x;
      return target_.copies + std::size_t{thread & target_.lastCopy} * target_.stride;
    }
#endif

  private:
    internal::FillTarget target_;
  };

  template <class Stream, std::size_t axes>
  HistogramView(Stream&&, Histogram<axes> const&) -> HistogramView<axes>;

}  // namespace septum::device
