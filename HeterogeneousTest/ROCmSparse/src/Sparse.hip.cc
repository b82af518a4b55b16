// All the device code is in one file, so that the kernels inline the device functions.
#include <algorithm>

#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"
#include "HeterogeneousTest/ROCmSparse/interface/SparseDevice.h"
#include "HeterogeneousTest/ROCmSparse/interface/SparseKernel.h"
#include "HeterogeneousTest/ROCmSparse/src/Launch.h"
#include "HeterogeneousTest/ROCmSparse/src/Rows.h"
#include "HeterogeneousTest/ROCmSparse/src/Tiles.h"

namespace septum::sparse::device {

  using namespace impl;

  __device__ void csrmv(float alpha, Csr<float> a, float const* x, float beta, float* y) {
    multiplyRows(alpha, a, x, beta, y);
  }
  __device__ void csrmv(double alpha, Csr<double> a, double const* x, double beta, double* y) {
    multiplyRows(alpha, a, x, beta, y);
  }
  __device__ void ellmv(float alpha, Ell<float> a, float const* x, float beta, float* y) {
    multiplyRows(alpha, a, x, beta, y);
  }
  __device__ void ellmv(double alpha, Ell<double> a, double const* x, double beta, double* y) {
    multiplyRows(alpha, a, x, beta, y);
  }
  __device__ void coo2csr(int rows, int entries, int const* rowIndices, int* offsets) {
    findOffsets(rows, entries, rowIndices, offsets);
  }
  __device__ void csrsort(MutableCsr<float> a) { sortRows(a); }
  __device__ void csrsort(MutableCsr<double> a) { sortRows(a); }

}  // namespace septum::sparse::device

namespace septum::sparse::kernel {

  __global__ void csrmv(float alpha, Csr<float> a, float const* x, float beta, float* y) {
    device::csrmv(alpha, a, x, beta, y);
  }
  __global__ void csrmv(double alpha, Csr<double> a, double const* x, double beta, double* y) {
    device::csrmv(alpha, a, x, beta, y);
  }
  __global__ void ellmv(float alpha, Ell<float> a, float const* x, float beta, float* y) {
    device::ellmv(alpha, a, x, beta, y);
  }
  __global__ void ellmv(double alpha, Ell<double> a, double const* x, double beta, double* y) {
    device::ellmv(alpha, a, x, beta, y);
  }
  __global__ void coo2csr(int rows, int entries, int const* rowIndices, int* offsets) {
    device::coo2csr(rows, entries, rowIndices, offsets);
  }
  __global__ void csrsort(MutableCsr<float> a) { device::csrsort(a); }
  __global__ void csrsort(MutableCsr<double> a) { device::csrsort(a); }

}  // namespace septum::sparse::kernel

namespace septum::sparse::impl {
  namespace {

#ifdef SEPTUM_BACKEND_CPU
    // Few threads with many rows each, but enough blocks for all cores.
    constexpr int blockSize = 1, elementsPerBlock = 256;
#else
    constexpr int blockSize = 256, elementsPerBlock = 256;
#endif
    constexpr int sortThreads = 256;
    constexpr int mostSortBlocks = 1 << 16;

    int partsOf(std::int64_t size, int partSize) { return static_cast<int>((size + partSize - 1) / partSize); }
    int blocksFor(std::int64_t size) { return partsOf(size, elementsPerBlock); }

  }  // namespace

  __global__ void surveyOffsets(int rows, int entries, int const* offsets, RowSurvey* survey) {
    int longest = 0;
    for (auto const row : elements(std::int64_t{rows} + 1)) {
      int const begin = offsets[row], end = row < rows ? offsets[row + 1] : entries;
      if (begin < 0 || end < begin || (row == 0 && begin != 0) || (row == rows && begin != entries)) {
        atomicOr(&survey->hasBadOffsets, 1);
      } else if (end - begin > longest) {
        longest = end - begin;
      }
    }
    atomicMax(&survey->longestRow, longest);
  }

  template <class T>
  __global__ void sortShortRows(MutableCsr<T> a) {
    sortRows(a, shortRow);
  }

  template <class T>
  __global__ void sortLongRows(MutableCsr<T> a) {
    for (unsigned row = blockIdx.x; row < static_cast<unsigned>(a.rows); row += gridDim.x) {
      if (a.offsets[row + 1] - a.offsets[row] > shortRow) {
        sortRow(a, row, threadIdx.x, blockDim.x, [] { __syncthreads(); });
      }
    }
  }

  RowSurvey surveyRows(int rows, int entries, int const* offsets, hipStream_t stream) {
    DeviceBuffer<RowSurvey> onDevice(1);
    hipCheck(hipMemsetAsync(onDevice.data(), 0, onDevice.bytes(), stream));
    // Few blocks, since every thread ends with an atomic operation on one address.
    int const blocks = std::min(blocksFor(std::int64_t{rows} + 1), 512);
    surveyOffsets<<<blocks, blockSize, 0, stream>>>(rows, entries, offsets, onDevice.data());
    hipCheck(hipGetLastError());
    RowSurvey survey;
    hipCheck(hipMemcpyAsync(&survey, onDevice.data(), sizeof survey, hipMemcpyDeviceToHost, stream));
    hipCheck(hipStreamSynchronize(stream));
    return survey;
  }

  void launchCoo2csr(int rows, int entries, int const* rowIndices, int* offsets, hipStream_t stream) {
    kernel::coo2csr<<<blocksFor(std::int64_t{rows} + 1), blockSize, 0, stream>>>(rows, entries, rowIndices, offsets);
    hipCheck(hipGetLastError());
  }

  template <Real T>
  Tiling<T> Launch<T>::cutIntoTiles(Csr<T> a, int longestRow, hipStream_t stream) {
    int const tiles = partsOf(std::int64_t{a.rows} + a.entries, tileStep);
    Tiling<T> tiling{DeviceBuffer<Cut>(tiles + 1), DeviceBuffer<T>(tiles), longestRow > shortRow};
    findCuts<<<blocksFor(tiles + 1), blockSize, 0, stream>>>(a, tiles, tiling.cuts.data());
    hipCheck(hipGetLastError());
    hipCheck(hipStreamSynchronize(stream));
    return tiling;
  }

  template <Real T>
  void Launch<T>::csrmvByTiles(T alpha, Csr<T> a, T const* x, T beta, T* y, Tiling<T>& tiling, hipStream_t stream) {
    auto const tiles = static_cast<int>(tiling.carries.size());
    multiplyTiles<<<tiles, tileThreads, 0, stream>>>(alpha, a, x, beta, y, tiling.cuts.data(), tiling.carries.data());
    hipCheck(hipGetLastError());
    if (tiling.splitsRows) {
      addCarries<<<partsOf(tiles, tileThreads / groupSize), tileThreads, 0, stream>>>(
          alpha, a.offsets, y, tiles, tiling.cuts.data(), tiling.carries.data());
      hipCheck(hipGetLastError());
    }
  }

  template <Real T>
  void Launch<T>::csrmvByRows(T alpha, Csr<T> a, T const* x, T beta, T* y, hipStream_t stream) {
    kernel::csrmv<<<blocksFor(a.rows), blockSize, 0, stream>>>(alpha, a, x, beta, y);
    hipCheck(hipGetLastError());
  }

  template <Real T>
  void Launch<T>::ellmv(T alpha, Ell<T> a, T const* x, T beta, T* y, hipStream_t stream) {
    kernel::ellmv<<<blocksFor(a.rows), blockSize, 0, stream>>>(alpha, a, x, beta, y);
    hipCheck(hipGetLastError());
  }

  template <Real T>
  void Launch<T>::csrsortByRows(MutableCsr<T> a, hipStream_t stream) {
    kernel::csrsort<<<blocksFor(a.rows), blockSize, 0, stream>>>(a);
    hipCheck(hipGetLastError());
  }

  template <Real T>
  void Launch<T>::csrsortByBlocks(MutableCsr<T> a, hipStream_t stream) {
    sortShortRows<<<blocksFor(a.rows), blockSize, 0, stream>>>(a);
    hipCheck(hipGetLastError());
    sortLongRows<<<std::min(a.rows, mostSortBlocks), sortThreads, 0, stream>>>(a);
    hipCheck(hipGetLastError());
  }

  template struct Launch<float>;
  template struct Launch<double>;

}  // namespace septum::sparse::impl
