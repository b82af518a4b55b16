#include "HeterogeneousTest/ROCmSparse/interface/SparseWrapper.h"

#include "HeterogeneousTest/ROCmSparse/src/Call.h"
#include "HeterogeneousTest/ROCmSparse/src/Launch.h"

namespace septum::sparse::wrapper {
  namespace {

    using impl::Call;
    using impl::Launch;

#ifdef SEPTUM_BACKEND_CPU
    constexpr bool hasFastBarriers = false;
#else
    constexpr bool hasFastBarriers = true;
#endif
    // Up to this length, the rows of a warp's threads lie close enough together for the cache to coalesce their loads.
    constexpr int longestRowForOneThread = 8;

    char const* nameOf(Algorithm algorithm) {
      return algorithm == Algorithm::rows ? "rows" : algorithm == Algorithm::blocks ? "blocks" : "automatic";
    }

    bool usesBlocks(Algorithm algorithm, bool mayHaveLongRows) {
      return algorithm == Algorithm::automatic ? hasFastBarriers && mayHaveLongRows : algorithm == Algorithm::blocks;
    }

  }  // namespace

  template <Real T>
  Analysis<T>::Analysis(Csr<T> const& a, Algorithm algorithm, hipStream_t stream) : matrix_(a) {
    Call const call("wrapper", "Analysis", stream);
    call.matrix(a, nameOf(algorithm), "csrmv_analysis");
    if (a.rows == 0) {
      return;
    }
    auto const survey = impl::surveyRows(a.rows, a.entries, a.offsets, stream);
    if (survey.hasBadOffsets) {
      call.refuse("the offsets do not rise from 0 to entries, which is " + std::to_string(a.entries));
    }
    if (usesBlocks(algorithm, survey.longestRow > longestRowForOneThread)) {
      tiling_ = Launch<T>::cutIntoTiles(a, survey.longestRow, stream);
    }
  }

  template <Real T>
  void csrmv(std::type_identity_t<T> alpha,
             Csr<T> const& a,
             T const* x,
             std::type_identity_t<T> beta,
             T* y,
             Analysis<std::type_identity_t<T>>* analysis,
             hipStream_t stream) {
    auto const algorithm = analysis ? analysis->algorithm() : Algorithm::rows;
    Call const call("wrapper", "csrmv", stream);
    call.csrmv(alpha, a, x, beta, y, nameOf(algorithm));
    if (auto const& known = analysis ? analysis->matrix_ : a;
        known.rows != a.rows || known.entries != a.entries || known.offsets != a.offsets) {
      call.refuse("the analysis is of another matrix");
    }
    if (algorithm == Algorithm::blocks) {
      Launch<T>::csrmvByTiles(alpha, a, x, beta, y, analysis->tiling_, stream);
    } else if (a.rows > 0) {
      Launch<T>::csrmvByRows(alpha, a, x, beta, y, stream);
    }
  }

  template <Real T>
  void ellmv(std::type_identity_t<T> alpha,
             Ell<T> const& a,
             T const* x,
             std::type_identity_t<T> beta,
             T* y,
             hipStream_t stream) {
    Call("wrapper", "ellmv", stream).ellmv(alpha, a, x, beta, y);
    if (a.rows > 0) {
      Launch<T>::ellmv(alpha, a, x, beta, y, stream);
    }
  }

  void coo2csr(int rows, int entries, int const* rowIndices, int* offsets, hipStream_t stream) {
    Call("wrapper", "coo2csr", stream).coo2csr(rows, entries, rowIndices, offsets);
    impl::launchCoo2csr(rows, entries, rowIndices, offsets, stream);
  }

  template <Real T>
  void csrsort(MutableCsr<T> const& a, Algorithm algorithm, hipStream_t stream) {
    Call("wrapper", "csrsort", stream).matrix(a.readOnly(), nameOf(algorithm), "csrsort");
    if (a.entries > 0) {
      (usesBlocks(algorithm, true) ? Launch<T>::csrsortByBlocks : Launch<T>::csrsortByRows)(a, stream);
    }
  }

  template class Analysis<float>;
  template class Analysis<double>;
  template void csrmv(float, Csr<float> const&, float const*, float, float*, Analysis<float>*, hipStream_t);
  template void csrmv(double, Csr<double> const&, double const*, double, double*, Analysis<double>*, hipStream_t);
  template void ellmv(float, Ell<float> const&, float const*, float, float*, hipStream_t);
  template void ellmv(double, Ell<double> const&, double const*, double, double*, hipStream_t);
  template void csrsort(MutableCsr<float> const&, Algorithm, hipStream_t);
  template void csrsort(MutableCsr<double> const&, Algorithm, hipStream_t);

}  // namespace septum::sparse::wrapper
