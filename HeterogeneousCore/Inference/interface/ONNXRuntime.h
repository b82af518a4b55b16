#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "HeterogeneousCore/Inference/interface/detail/Api.h"

namespace septum::internal::inference {
  class Session;
}

namespace cms::Ort {

  using FloatArrays = std::vector<std::vector<float>>;

  enum class Backend { cpu, cuda };

  /// A model in an ONNX file. Many threads may use it at once. Its errors have the category `RuntimeError`.
  class ONNXRuntime {
  public:
    /// Without options it runs on the CPU, in the thread that calls `run`.
    ONNXRuntime(std::string const& model, ::Ort::SessionOptions const* options = nullptr);
    ONNXRuntime(ONNXRuntime const&) = delete;
    ONNXRuntime& operator=(ONNXRuntime const&) = delete;
    ~ONNXRuntime();

    /// Throws for `cuda` if the installed ONNX Runtime cannot use it.
    static ::Ort::SessionOptions defaultSessionOptions(Backend backend = Backend::cpu);

    /// `values` and `shapes` go with `inputNames` by position. Without shapes, the model's are used, with `batchSize`
    /// as their first dimension. Without output names, all outputs come, in the model's order. Tensors of other types
    /// than `float` are converted, which throws for a value that would change by more than rounding a `double`.
    FloatArrays run(std::vector<std::string> const& inputNames,
                    FloatArrays& values,
                    std::vector<std::vector<std::int64_t>> const& shapes = {},
                    std::vector<std::string> const& outputNames = {},
                    std::int64_t batchSize = 1) const;

    std::vector<std::string> const& getOutputNames() const;
    /// Its first dimension is -1.
    std::vector<std::int64_t> const& getOutputShape(std::string const& name) const;

  private:
    std::unique_ptr<septum::internal::inference::Session const> session_;
    std::vector<std::string> outputNames_;
    std::vector<std::vector<std::int64_t>> outputShapes_;
  };

}  // namespace cms::Ort
