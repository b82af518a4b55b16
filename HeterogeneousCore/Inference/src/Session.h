#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "HeterogeneousCore/Inference/src/Tensor.h"

namespace Ort {
  struct Session;
  struct SessionOptions;
}  // namespace Ort

namespace septum::internal::inference {

  /// An input or output, as the model declares it.
  struct Port {
    std::string name;
    /// None for what is no tensor of one of these types. scikit-learn's list of maps from classes to probabilities
    /// counts as a tensor of floats.
    std::optional<Number> type;
    /// Also empty if the model does not say.
    Shape shape;

    /// Such as `'x' (float [?, 3])`.
    std::string text() const;
    /// Throws if there is none.
    Number number() const;
  };

  /// A loaded model. Many threads may run it at once. Whatever ONNX Runtime throws becomes a RuntimeError.
  class Session {
  public:
    struct Results {
      std::vector<Tensor> tensors;
      std::shared_ptr<void const> memory;
    };

    Session(std::string const& file, ::Ort::SessionOptions const& options);
    /// For runs of many shapes, on the device of that back end. It must be one that `supports` knows.
    Session(std::string const& file, std::string const& backend);
    ~Session();

    /// Whether the installed ONNX Runtime was built for that back end's devices.
    static bool supports(std::string const& backend);
    /// It runs in the calling thread, since the job's threads fill the cores.
    static ::Ort::SessionOptions optionsFor(std::string const& backend);

    std::string const& file() const { return file_; }
    std::vector<Port> const& inputs() const { return inputs_; }
    std::vector<Port> const& outputs() const { return outputs_; }

    /// Takes a tensor for each input, and gives the outputs of these positions. Of one without a type, only the
    /// shape may be used.
    Results run(std::span<Tensor const> inputs, std::span<std::size_t const> outputs) const;

  private:
    std::string file_;
    std::unique_ptr<::Ort::Session> session_;
    std::vector<Port> inputs_, outputs_;
  };

}  // namespace septum::internal::inference
