#pragma once

#include <memory>
#include <string>

#include "HeterogeneousCore/ROCmUtilities/interface/Buffers.h"
#include "HeterogeneousTest/ROCmSparse/interface/Matrices.h"

namespace septum::sparse::impl {

  // NVIDIA's library, for comparison alone. It is loaded at run time, so neither a build nor a bundle needs it.
  class Cusparse {
  public:
    // The values of cusparseSpMVAlg_t that take compressed rows.
    enum class Algorithm { byDefault = 0, csr1 = 2, csr2 = 3 };

    // y = alpha * a * x + beta * y on the default stream, with everything made ready beforehand.
    template <septum::sparse::Real T>
    class Product;

    // An empty path tries the usual places. Throws std::runtime_error with the reason if it cannot be used.
    explicit Cusparse(std::string const& path);

    std::string version() const;

  private:
    using Object = std::shared_ptr<void>;

    template <class... Arguments>
    void call(char const* function, Arguments... arguments) const;
    Object owned(void* object, char const* destroy) const;

    void* library_;
    Object handle_;
  };

  template <septum::sparse::Real T>
  class Cusparse::Product {
  public:
    Product(Cusparse const& library,
            Algorithm algorithm,
            bool preprocesses,
            T alpha,
            septum::sparse::Csr<T> const& a,
            T const* x,
            T beta,
            T* y);

    void operator()();

  private:
    // cusparseSpMV, and the two functions that prepare for it, differ in their last argument only.
    using Step = int(void*, int, T const*, void*, void*, T const*, void*, int, Algorithm, void*);
    void take(Step* step, void* last);

    Object handle_;
    Step* multiply_;
    Algorithm algorithm_;
    T alpha_, beta_;
    DeviceBuffer<char> workspace_;
    Object a_, x_, y_;
  };

}  // namespace septum::sparse::impl
