#include "HeterogeneousTest/ROCmSparse/interface/SparseOpaque.h"

#include <algorithm>
#include <climits>

#include "HeterogeneousTest/ROCmSparse/interface/SparseWrapper.h"
#include "HeterogeneousTest/ROCmSparse/src/Call.h"
#include "HeterogeneousTest/ROCmSparse/src/Copies.h"

namespace septum::sparse::opaque {
  namespace {

    using namespace impl;

    std::string elementText(char const* name, int const* array, int const* element) {
      return name + ('[' + std::to_string(element - array)) + "] is " + std::to_string(*element);
    }

    void checkIndices(Call const& call, char const* name, int const* array, std::size_t size, int lowest, int limit) {
      auto const* bad = std::find_if(array, array + size, [=](int index) { return index < lowest || index >= limit; });
      if (bad != array + size) {
        call.refuse(elementText(name, array, bad) + ", outside the matrix, whose size there is " +
                    std::to_string(limit));
      }
    }

    void checkRising(Call const& call, char const* name, int const* array, std::size_t size) {
      if (auto const* bad = std::is_sorted_until(array, array + size); bad != array + size) {
        call.refuse(elementText(name, array, bad) + ", less than the one before it");
      }
    }

    template <Real T>
    class DeviceCsr {
    public:
      DeviceCsr(Call const& call, Csr<T> const& a) : host_(a) {
        for (auto const& [row, wanted] : {std::pair{0, 0}, {a.rows, a.entries}}) {
          if (a.offsets[row] != wanted) {
            call.refuse(elementText("offsets", a.offsets, a.offsets + row) + ", but must be " + std::to_string(wanted));
          }
        }
        checkRising(call, "offsets", a.offsets, a.rows + 1UL);
        checkIndices(call, "indices", a.indices, a.entries, 0, a.columns);
        offsets_ = deviceCopy(a.offsets, a.rows + 1UL);
        indices_ = deviceCopy(a.indices, a.entries);
        values_ = deviceCopy(a.values, a.entries);
      }

      MutableCsr<T> view() {
        return {host_.rows, host_.columns, host_.entries, offsets_.data(), indices_.data(), values_.data()};
      }

      void copyEntriesTo(MutableCsr<T> const& a) const {
        copyToHost(indices_, a.indices);
        copyToHost(values_, a.values);
      }

    private:
      Csr<T> host_;
      DeviceBuffer<int> offsets_, indices_;
      DeviceBuffer<T> values_;
    };

    template <Real T>
    DeviceBuffer<T> deviceResult(T beta, T const* y, int rows) {
      return beta == 0 ? DeviceBuffer<T>(rows) : deviceCopy(y, rows);
    }

  }  // namespace

  template <Real T>
  void csrmv(std::type_identity_t<T> alpha, Csr<T> const& a, T const* x, std::type_identity_t<T> beta, T* y) {
    Call const call("opaque", "csrmv");
    call.csrmv(alpha, a, x, beta, y, "automatic");
    if (a.rows == 0) {
      return;
    }
    DeviceCsr<T> matrix(call, a);
    auto const deviceX = deviceCopy(x, a.columns);
    auto deviceY = deviceResult(beta, y, a.rows);
    wrapper::Analysis<T> analysis(matrix.view().readOnly());
    wrapper::csrmv(alpha, matrix.view().readOnly(), deviceX.data(), beta, deviceY.data(), &analysis);
    copyToHost(deviceY, y);
  }

  template <Real T>
  void ellmv(std::type_identity_t<T> alpha, Ell<T> const& a, T const* x, std::type_identity_t<T> beta, T* y) {
    Call const call("opaque", "ellmv");
    call.ellmv(alpha, a, x, beta, y);
    auto const places = static_cast<std::size_t>(a.rows) * a.width;
    checkIndices(call, "indices", a.indices, places, INT_MIN, a.columns);
    auto const indices = deviceCopy(a.indices, places);
    auto const values = deviceCopy(a.values, places);
    auto const deviceX = deviceCopy(x, a.columns);
    auto deviceY = deviceResult(beta, y, a.rows);
    Ell<T> const matrix{a.rows, a.columns, a.width, indices.data(), values.data()};
    wrapper::ellmv(alpha, matrix, deviceX.data(), beta, deviceY.data());
    copyToHost(deviceY, y);
  }

  void coo2csr(int rows, int entries, int const* rowIndices, int* offsets) {
    Call const call("opaque", "coo2csr");
    call.coo2csr(rows, entries, rowIndices, offsets);
    checkIndices(call, "rowIndices", rowIndices, entries, 0, rows);
    checkRising(call, "rowIndices", rowIndices, entries);
    auto const deviceIndices = deviceCopy(rowIndices, entries);
    DeviceBuffer<int> deviceOffsets(rows + 1UL);
    wrapper::coo2csr(rows, entries, deviceIndices.data(), deviceOffsets.data());
    copyToHost(deviceOffsets, offsets);
  }

  template <Real T>
  void csrsort(MutableCsr<T> const& a) {
    Call const call("opaque", "csrsort");
    call.matrix(a.readOnly(), "automatic", "csrsort");
    if (a.rows == 0) {
      return;
    }
    DeviceCsr<T> matrix(call, a.readOnly());
    wrapper::csrsort(matrix.view());
    matrix.copyEntriesTo(a);
  }

  template void csrmv(float, Csr<float> const&, float const*, float, float*);
  template void csrmv(double, Csr<double> const&, double const*, double, double*);
  template void ellmv(float, Ell<float> const&, float const*, float, float*);
  template void ellmv(double, Ell<double> const&, double const*, double, double*);
  template void csrsort(MutableCsr<float> const&);
  template void csrsort(MutableCsr<double> const&);

}  // namespace septum::sparse::opaque
