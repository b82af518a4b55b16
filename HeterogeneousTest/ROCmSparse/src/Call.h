#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

#include "FWCore/CallLog/interface/CallLog.h"
#include "HeterogeneousTest/ROCmSparse/interface/Matrices.h"

namespace septum::sparse::impl {

  // Logs a wrapper's or an opaque function's arguments, and refuses bad ones. It reads no array.
  class Call {
  public:
    Call(char const* layer, char const* function, void const* stream = nullptr)
        : layer_(layer), function_(function), stream_(stream) {}

    [[noreturn]] void refuse(std::string const& reason) const { throw std::invalid_argument(name() + ": " + reason); }

    template <Real T>
    void csrmv(T alpha, Csr<T> const& a, T const* x, T beta, T const* y, char const* algorithm) const {
      if (logsCalls()) {
        logTrace(name(), {{"precision", precisionLetter<T>},
                          {"alpha", alpha},
                          {"rows", a.rows},
                          {"columns", a.columns},
                          {"entries", a.entries},
                          {"offsets", a.offsets},
                          {"indices", a.indices},
                          {"values", a.values},
                          {"x", x},
                          {"beta", beta},
                          {"y", y},
                          {"algorithm", algorithm},
                          {"stream", stream_}});
        logBench(function_, {{"r", precisionLetter<T>},
                             {"m", a.rows},
                             {"n", a.columns},
                             {"z", a.entries},
                             {"alpha", alpha},
                             {"beta", beta},
                             {"layer", layer_},
                             {"algorithm", algorithm}});
      }
      checkMatrix(a);
      checkVectors(a, x, y);
    }

    template <Real T>
    void ellmv(T alpha, Ell<T> const& a, T const* x, T beta, T const* y) const {
      if (logsCalls()) {
        logTrace(name(), {{"precision", precisionLetter<T>},
                          {"alpha", alpha},
                          {"rows", a.rows},
                          {"columns", a.columns},
                          {"width", a.width},
                          {"indices", a.indices},
                          {"values", a.values},
                          {"x", x},
                          {"beta", beta},
                          {"y", y},
                          {"stream", stream_}});
        logBench(function_, {{"r", precisionLetter<T>},
                             {"m", a.rows},
                             {"n", a.columns},
                             {"width", a.width},
                             {"alpha", alpha},
                             {"beta", beta},
                             {"layer", layer_}});
      }
      checkSize("rows", a.rows);
      checkSize("columns", a.columns);
      checkSize("width", a.width);
      checkArray("indices", a.indices, std::int64_t{a.rows} * a.width);
      checkArray("values", a.values, std::int64_t{a.rows} * a.width);
      checkVectors(a, x, y);
    }

    void coo2csr(int rows, int entries, int const* rowIndices, int const* offsets) const {
      if (logsCalls()) {
        logTrace(name(), {{"rows", rows},
                          {"entries", entries},
                          {"rowIndices", rowIndices},
                          {"offsets", offsets},
                          {"stream", stream_}});
        logBench(function_, {{"m", rows}, {"z", entries}, {"layer", layer_}});
      }
      checkSize("rows", rows);
      checkSize("entries", entries);
      checkRoom(entries, "rows", rows);
      checkArray("rowIndices", rowIndices, entries);
      checkArray("offsets", offsets, std::int64_t{rows} + 1);
    }

    // For a function that takes nothing else.
    template <Real T>
    void matrix(Csr<T> const& a, char const* algorithm, char const* benchmark) const {
      if (logsCalls()) {
        logTrace(name(), {{"precision", precisionLetter<T>},
                          {"rows", a.rows},
                          {"columns", a.columns},
                          {"entries", a.entries},
                          {"offsets", a.offsets},
                          {"indices", a.indices},
                          {"values", a.values},
                          {"algorithm", algorithm},
                          {"stream", stream_}});
        logBench(benchmark, {{"r", precisionLetter<T>},
                             {"m", a.rows},
                             {"n", a.columns},
                             {"z", a.entries},
                             {"layer", layer_},
                             {"algorithm", algorithm}});
      }
      checkMatrix(a);
    }

  private:
    std::string name() const { return std::string("septum::sparse::") + layer_ + "::" + function_; }

    void checkSize(char const* what, int size) const {
      if (size < 0) {
        refuse(what + (" is " + std::to_string(size)) + ", and cannot be negative");
      }
    }

    void checkRoom(int entries, char const* what, int size) const {
      if (entries > 0 && size == 0) {
        refuse("entries is " + std::to_string(entries) + ", but there are no " + what);
      }
    }

    void checkArray(char const* what, void const* array, std::int64_t size) const {
      if (array == nullptr && size > 0) {
        refuse(what + (" is null, but must point to an array of size " + std::to_string(size)));
      }
    }

    template <Real T>
    void checkMatrix(Csr<T> const& a) const {
      checkSize("rows", a.rows);
      checkSize("columns", a.columns);
      checkSize("entries", a.entries);
      checkRoom(a.entries, "rows", a.rows);
      checkRoom(a.entries, "columns", a.columns);
      checkArray("offsets", a.offsets, a.rows > 0 ? std::int64_t{a.rows} + 1 : 0);
      checkArray("indices", a.indices, a.entries);
      checkArray("values", a.values, a.entries);
    }

    template <class Matrix, Real T>
    void checkVectors(Matrix const& a, T const* x, T const* y) const {
      checkArray("x", x, a.columns);
      checkArray("y", y, a.rows);
      if (a.rows > 0 && a.columns > 0 && x < y + a.rows && y < x + a.columns) {
        refuse("x and y overlap");
      }
    }

    char const* layer_;
    char const* function_;
    void const* stream_;
  };

}  // namespace septum::sparse::impl
