#pragma once

#include <functional>

#include "HeterogeneousTest/ROCmSparse/interface/SparseWrapper.h"
#include "HeterogeneousTest/ROCmSparse/src/Pattern.h"

// The comparison with the host that the plugin, the tests and the benchmarks share.
namespace septum::sparse::impl {

  // The four functions of one layer. Those that take device pointers use the default stream.
  template <Real T>
  struct Layer {
    bool takesHostPointers;
    std::function<void(T, Csr<T> const&, T const*, T, T*)> csrmv;
    std::function<void(T, Ell<T> const&, T const*, T, T*)> ellmv;
    std::function<void(int, int, int const*, int*)> coo2csr;
    std::function<void(MutableCsr<T> const&)> csrsort;

    // Each copy of its csrmv analyses the first matrix that it is given.
    static Layer ofWrappers(wrapper::Algorithm algorithm = wrapper::Algorithm::automatic);
    static Layer ofOpaque();
  };

  // One function with its operands.
  struct Trial {
    std::function<void()> prepare;  // restores the operands that a call changes
    std::function<void()> call;
    std::function<void()> check;  // throws cms::Exception("WrongResult")
    double bytes = 0, operations = 0;

    void run() const {
      prepare();
      call();
      check();
    }
  };

  // The pattern must outlive the trial.
  template <Real T>
  struct Trials {
    Layer<T> layer;
    Pattern const& pattern;

    Trial csrmv(T alpha, T beta) const;
    // With at least this many places in a row.
    Trial ellmv(T alpha, T beta, int width = 0) const;
    Trial coo2csr() const;
    Trial csrsort() const;
  };

}  // namespace septum::sparse::impl
