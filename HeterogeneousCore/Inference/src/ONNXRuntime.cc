#include "HeterogeneousCore/Inference/interface/ONNXRuntime.h"

#include <algorithm>
#include <numeric>

#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/Names.h"
#include "HeterogeneousCore/Inference/src/Session.h"

namespace cms::Ort {
  namespace {

    using namespace septum::internal;
    using namespace septum::internal::inference;

    std::size_t positionOfOutput(std::string const& name, std::vector<std::string> const& names) {
      auto const found = std::ranges::find(names, name);
      if (found == names.end())
        throw Exception("RuntimeError") << "The model has no output '" << name << "'." << didYouMean(name, names)
                                        << " It has: " << join(names);
      return found - names.begin();
    }

    Shape withFirstDimension(Shape shape, std::int64_t size) {
      if (!shape.empty())
        shape.front() = size;
      return shape;
    }

    void requireFit(Port const& input, Shape const& shape, std::size_t count) {
      if (std::ranges::any_of(shape, [](auto dimension) { return dimension < 0; }))
        throw Exception("RuntimeError") << "The input " << input.text() << " needs a shape with no free dimension, not "
                                        << textOf(shape) << '.';
      if (numbersIn(shape) != count)
        throw Exception("RuntimeError") << "The input " << input.text() << " has been given " << count
                                        << " values, but the shape " << textOf(shape) << " needs " << numbersIn(shape)
                                        << '.';
    }

  }  // namespace

  ONNXRuntime::ONNXRuntime(std::string const& model, ::Ort::SessionOptions const* options)
      : session_(options ? std::make_unique<Session>(model, *options)
                         : std::make_unique<Session>(model, defaultSessionOptions())) {
    for (auto const& output : session_->outputs()) {
      outputNames_.push_back(output.name);
      outputShapes_.push_back(withFirstDimension(output.shape, -1));
    }
  }

  ONNXRuntime::~ONNXRuntime() = default;

  ::Ort::SessionOptions ONNXRuntime::defaultSessionOptions(Backend backend) {
    return Session::optionsFor(backend == Backend::cuda ? "cuda" : "cpu");
  }

  FloatArrays ONNXRuntime::run(std::vector<std::string> const& inputNames,
                               FloatArrays& values,
                               std::vector<std::vector<std::int64_t>> const& shapes,
                               std::vector<std::string> const& outputNames,
                               std::int64_t batchSize) const {
    if (values.size() != inputNames.size() || (!shapes.empty() && shapes.size() != inputNames.size()))
      throw Exception("RuntimeError") << "There are " << inputNames.size() << " names of inputs, but " << values.size()
                                      << " arrays of values and " << shapes.size() << " shapes.";
    std::vector<Tensor> inputs;
    std::vector<std::vector<std::byte>> converted;
    for (Port const& input : session_->inputs()) {
      std::size_t const at = std::ranges::find(inputNames, input.name) - inputNames.begin();
      if (at == inputNames.size())
        throw Exception("RuntimeError") << "The model's input " << input.text()
                                        << " is not among those given: " << join(inputNames);
      auto const& given = values[at];
      Tensor tensor{input.number(), shapes.empty() ? withFirstDimension(input.shape, batchSize) : shapes[at],
                    given.data()};
      requireFit(input, tensor.shape, given.size());
      if (tensor.type != Number::Float) {
        auto* const numbers = converted.emplace_back(given.size() * sizeOf(tensor.type)).data();
        convert(Number::Float, given.data(), given.size(), tensor.type, numbers, 1, input.name);
        tensor.values = numbers;
      }
      inputs.push_back(std::move(tensor));
    }

    std::vector<std::size_t> outputs(outputNames.empty() ? outputNames_.size() : 0);
    std::iota(outputs.begin(), outputs.end(), 0);
    for (auto const& name : outputNames)
      outputs.push_back(positionOfOutput(name, outputNames_));

    auto const results = session_->run(inputs, outputs);
    FloatArrays arrays;
    for (Tensor const& tensor : results.tensors) {
      Port const& output = session_->outputs()[outputs[arrays.size()]];
      auto& array = arrays.emplace_back(numbersIn(tensor.shape));
      convert(output.number(), tensor.values, array.size(), Number::Float, array.data(), 1, output.name);
    }
    return arrays;
  }

  std::vector<std::string> const& ONNXRuntime::getOutputNames() const { return outputNames_; }

  std::vector<std::int64_t> const& ONNXRuntime::getOutputShape(std::string const& name) const {
    return outputShapes_[positionOfOutput(name, outputNames_)];
  }

}  // namespace cms::Ort
