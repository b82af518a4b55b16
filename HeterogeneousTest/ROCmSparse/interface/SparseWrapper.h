#pragma once

#include <hip/hip_runtime_api.h>

#include <type_traits>

#include "HeterogeneousTest/ROCmSparse/interface/Matrices.h"
#include "HeterogeneousTest/ROCmSparse/interface/Tiling.h"

// Host functions on device memory. They queue their work on the stream, and do not wait. A bad size or a null pointer
// to an array that is not empty throws std::invalid_argument, and a failed launch std::runtime_error.
namespace septum::sparse::wrapper {

  enum class Algorithm {
    automatic,  // whichever suits the device and, if it has been analysed, the matrix
    rows,       // a thread for each row
    blocks      // the threads of a block share the long rows
  };

  template <Real T>
  class Analysis;

  // y = alpha * a * x + beta * y. If beta is 0, y is not read. Without an analysis, each row is one thread's.
  template <Real T>
  void csrmv(std::type_identity_t<T> alpha,
             Csr<T> const& a,
             T const* x,
             std::type_identity_t<T> beta,
             T* y,
             Analysis<std::type_identity_t<T>>* analysis = nullptr,
             hipStream_t stream = nullptr);

  template <Real T>
  void ellmv(std::type_identity_t<T> alpha,
             Ell<T> const& a,
             T const* x,
             std::type_identity_t<T> beta,
             T* y,
             hipStream_t stream = nullptr);

  // Turns each entry's row, in rising order, into the rows + 1 offsets of a Csr.
  void coo2csr(int rows, int entries, int const* rowIndices, int* offsets, hipStream_t stream = nullptr);

  // Sorts each row's entries by column. Those of one column may change places.
  template <Real T>
  void csrsort(MutableCsr<T> const& a, Algorithm algorithm = Algorithm::automatic, hipStream_t stream = nullptr);

  // Shares a matrix's entries evenly among blocks, however long its rows are. It holds while the offsets stay as they
  // are, serves one stream at a time, and must outlive the work that uses it.
  template <Real T>
  class Analysis {
  public:
    // Waits for the stream. Also throws if the offsets do not rise from 0 to the number of entries.
    explicit Analysis(Csr<T> const& a, Algorithm algorithm = Algorithm::automatic, hipStream_t stream = nullptr);

    // The one that was chosen: rows or blocks.
    Algorithm algorithm() const { return tiling_.carries.size() > 0 ? Algorithm::blocks : Algorithm::rows; }

  private:
    friend void csrmv<T>(T, Csr<T> const&, T const*, T, T*, Analysis*, hipStream_t);

    Csr<T> matrix_;
    impl::Tiling<T> tiling_;
  };

}  // namespace septum::sparse::wrapper
