#include "HeterogeneousTest/ROCmSparse/test/Cusparse.h"

#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>
#include <stdexcept>
#include <vector>

#include "HeterogeneousCore/HIPRuntime/interface/Backend.h"

namespace septum::sparse::impl {
  namespace {

    // Values of cuSPARSE's enumerations, so that its header is not needed.
    constexpr int indicesOf32Bits = 2, zeroBased = 0, notTransposed = 0;
    template <class T>
    constexpr int dataType = sizeof(T) == sizeof(float) ? 0 : 1;

    void* loadCusparse(std::string const& path) {
      if (backendName() != "cuda") {
        throw std::runtime_error("needs an NVIDIA GPU and the cuda back end");
      }
      std::vector<std::string> places = {path};
      if (path.empty()) {
        std::string const name = "libcusparse.so.12";
        char const* const toolkit = std::getenv("CUDA_PATH");
        places = {name, (toolkit ? toolkit : "/usr/local/cuda") + ("/lib64/" + name)};
      }
      for (auto const& place : places) {
        if (void* const library = dlopen(place.c_str(), RTLD_NOW | RTLD_LOCAL)) {
          return library;
        }
      }
      throw std::runtime_error(std::string("needs cuSPARSE, which --library may name: ") + dlerror());
    }

    template <class Function>
    Function* functionOf(void* library, char const* name) {
      void* const address = dlsym(library, name);
      if (!address) {
        throw std::runtime_error(std::string("needs a cuSPARSE that has ") + name);
      }
      return reinterpret_cast<Function*>(address);
    }

    void checkStatus(char const* function, int status) {
      if (status != 0) {
        throw std::runtime_error(function + (" failed with status " + std::to_string(status)));
      }
    }

  }  // namespace

  template <class... Arguments>
  void Cusparse::call(char const* function, Arguments... arguments) const {
    checkStatus(function, functionOf<int(Arguments...)>(library_, function)(arguments...));
  }

  Cusparse::Object Cusparse::owned(void* object, char const* destroy) const {
    return {object, functionOf<int(void*)>(library_, destroy)};
  }

  Cusparse::Cusparse(std::string const& path) : library_(loadCusparse(path)) {
    void* handle = nullptr;
    call("cusparseCreate", &handle);
    handle_ = owned(handle, "cusparseDestroy");
  }

  std::string Cusparse::version() const {
    int number = 0;
    call("cusparseGetVersion", handle_.get(), &number);
    return std::to_string(number / 1000) + '.' + std::to_string(number / 100 % 10) + '.' + std::to_string(number % 100);
  }

  template <septum::sparse::Real T>
  Cusparse::Product<T>::Product(Cusparse const& library,
                                Algorithm algorithm,
                                bool preprocesses,
                                T alpha,
                                septum::sparse::Csr<T> const& a,
                                T const* x,
                                T beta,
                                T* y)
      : handle_(library.handle_),
        multiply_(functionOf<Step>(library.library_, "cusparseSpMV")),
        algorithm_(algorithm),
        alpha_(alpha),
        beta_(beta) {
    std::int64_t const rows = a.rows, columns = a.columns, entries = a.entries;
    void* made = nullptr;
    library.call("cusparseCreateCsr", &made, rows, columns, entries, a.offsets, a.indices, a.values, indicesOf32Bits,
                 indicesOf32Bits, zeroBased, dataType<T>);
    a_ = library.owned(made, "cusparseDestroySpMat");
    library.call("cusparseCreateDnVec", &made, columns, x, dataType<T>);
    x_ = library.owned(made, "cusparseDestroyDnVec");
    library.call("cusparseCreateDnVec", &made, rows, y, dataType<T>);
    y_ = library.owned(made, "cusparseDestroyDnVec");

    std::size_t bytes = 0;
    take(functionOf<Step>(library.library_, "cusparseSpMV_bufferSize"), &bytes);
    workspace_ = DeviceBuffer<char>(bytes);
    if (preprocesses) {
      take(functionOf<Step>(library.library_, "cusparseSpMV_preprocess"), workspace_.data());
    }
  }

  template <septum::sparse::Real T>
  void Cusparse::Product<T>::operator()() {
    take(multiply_, workspace_.data());
  }

  template <septum::sparse::Real T>
  void Cusparse::Product<T>::take(Step* step, void* last) {
    checkStatus("cusparseSpMV", step(handle_.get(), notTransposed, &alpha_, a_.get(), x_.get(), &beta_, y_.get(),
                                     dataType<T>, algorithm_, last));
  }

  template class Cusparse::Product<float>;
  template class Cusparse::Product<double>;

}  // namespace septum::sparse::impl
