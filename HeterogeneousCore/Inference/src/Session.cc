#include "HeterogeneousCore/Inference/src/Session.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <iterator>

#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/FileClaim.h"
#include "HeterogeneousCore/Inference/interface/detail/Api.h"

namespace septum::internal::inference {
  namespace {

    constexpr char const *cudaProvider = "CUDAExecutionProvider", *rocmProvider = "ROCMExecutionProvider",
                         *migraphxProvider = "MIGraphXExecutionProvider";

    /// In the order of `Number`.
    constexpr std::array elementTypes{ONNX_TENSOR_ELEMENT_DATA_TYPE_BOOL,   ONNX_TENSOR_ELEMENT_DATA_TYPE_INT8,
                                      ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT8,  ONNX_TENSOR_ELEMENT_DATA_TYPE_INT16,
                                      ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT16, ONNX_TENSOR_ELEMENT_DATA_TYPE_INT32,
                                      ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT32, ONNX_TENSOR_ELEMENT_DATA_TYPE_INT64,
                                      ONNX_TENSOR_ELEMENT_DATA_TYPE_UINT64, ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT,
                                      ONNX_TENSOR_ELEMENT_DATA_TYPE_DOUBLE};

    ::Ort::Env& environment() {
      // Never destroyed, since a session may be static too. Errors come as exceptions, so it need not print them.
      static auto* const instance = [] {
        auto* const made = new ::Ort::Env(ORT_LOGGING_LEVEL_FATAL, "septum");
        made->DisableTelemetryEvents();
        return made;
      }();
      return *instance;
    }

    bool hasProvider(char const* name) { return std::ranges::count(::Ort::GetAvailableProviders(), name) > 0; }

    void addCuda(::Ort::SessionOptions& options) {
      auto const& api = ::Ort::GetApi();
      OrtCUDAProviderOptionsV2* made = nullptr;
      ::Ort::ThrowOnError(api.CreateCUDAProviderOptions(&made));
      std::shared_ptr<OrtCUDAProviderOptionsV2> const cuda(made, api.ReleaseCUDAProviderOptions);
      // By default it would round floats to 10 bits, and choose algorithms by timing them.
      constexpr std::array keys{"use_tf32", "cudnn_conv_algo_search"}, values{"0", "HEURISTIC"};
      ::Ort::ThrowOnError(api.UpdateCUDAProviderOptions(made, keys.data(), values.data(), keys.size()));
      options.AppendExecutionProvider_CUDA_V2(*cuda);
    }

    auto withoutMemoryLimit(auto migraphx) {
      if constexpr (requires { migraphx.migraphx_mem_limit; })  // older versions have none
        migraphx.migraphx_mem_limit = SIZE_MAX;
      return migraphx;
    }

    ::Ort::SessionOptions optionsForBatches(std::string const& backend) {
      auto options = Session::optionsFor(backend);
      options.DisableMemPattern();  // it would keep a plan for every shape
      options.SetDeterministicCompute(true);
      return options;
    }

    bool isListOfProbabilities(::Ort::TypeInfo const& info) {
      if (info.GetONNXType() != ONNX_TYPE_SEQUENCE)
        return false;
      auto const element = info.GetSequenceTypeInfo().GetSequenceElementType();
      if (element.GetONNXType() != ONNX_TYPE_MAP)
        return false;
      auto const value = element.GetMapTypeInfo().GetMapValueType();
      return value.GetONNXType() == ONNX_TYPE_TENSOR &&
             value.GetTensorTypeAndShapeInfo().GetElementType() == ONNX_TENSOR_ELEMENT_DATA_TYPE_FLOAT;
    }

    /// A row for each map, in the order of its keys, which is that of scikit-learn's classes.
    ::Ort::Value asTensor(::Ort::Value const& maps) {
      ::Ort::AllocatorWithDefaultOptions allocator;
      std::vector<float> numbers;
      auto const rows = static_cast<std::int64_t>(maps.GetCount());
      for (int row = 0; row != rows; ++row) {
        auto const values = maps.GetValue(row, allocator).GetValue(1, allocator);
        std::copy_n(values.GetTensorData<float>(), values.GetTensorTypeAndShapeInfo().GetElementCount(),
                    std::back_inserter(numbers));
      }
      Shape const shape{rows, rows != 0 ? std::ssize(numbers) / rows : 0};
      auto tensor = ::Ort::Value::CreateTensor<float>(allocator, shape.data(), shape.size());
      std::copy_n(numbers.begin(), numbersIn(shape), tensor.GetTensorMutableData<float>());
      return tensor;
    }

    Port portOf(::Ort::AllocatedStringPtr const& name, ::Ort::TypeInfo const& info) {
      if (isListOfProbabilities(info))
        return {name.get(), Number::Float, {-1, -1}};
      if (info.GetONNXType() != ONNX_TYPE_TENSOR)
        return {name.get(), {}, {}};
      auto const tensor = info.GetTensorTypeAndShapeInfo();
      auto const found = std::ranges::find(elementTypes, tensor.GetElementType());
      if (found == elementTypes.end())
        return {name.get(), {}, {}};
      return {name.get(), static_cast<Number>(found - elementTypes.begin()), tensor.GetShape()};
    }

    void requireReadable(std::string const& file) {
      errno = 0;
      if (std::ifstream stream(file); stream.peek() == std::ifstream::traits_type::eof())
        throw edm::Exception(edm::errors::FileOpenError)
            << "Cannot read the model '" << file << "': " << (errno != 0 ? std::strerror(errno) : "it is empty") << '.';
    }

  }  // namespace

  std::string Port::text() const {
    return "'" + name + "' (" + (type ? nameOf(*type) + ' ' + textOf(shape) : "of another type") + ')';
  }

  Number Port::number() const {
    if (!type)
      throw cms::Exception("RuntimeError")
          << "The model's '" << name << "' is no tensor of bool, integers, float or double. Let a model of "
          << "half precision take and give float.";
    return *type;
  }

  Session::Session(std::string const& file, ::Ort::SessionOptions const& options) : file_(file) {
    requireReadable(file);
    claimInputs({file});
    try {
      session_ = std::make_unique<::Ort::Session>(environment(), file.c_str(), options);
      ::Ort::AllocatorWithDefaultOptions allocator;
      for (std::size_t at = 0; at != session_->GetInputCount(); ++at)
        inputs_.push_back(portOf(session_->GetInputNameAllocated(at, allocator), session_->GetInputTypeInfo(at)));
      for (std::size_t at = 0; at != session_->GetOutputCount(); ++at)
        outputs_.push_back(portOf(session_->GetOutputNameAllocated(at, allocator), session_->GetOutputTypeInfo(at)));
    } catch (::Ort::Exception const& error) {
      throw cms::Exception("RuntimeError") << "ONNX Runtime " << ::Ort::GetVersionString() << " cannot load the model '"
                                           << file << "': " << error.what();
    }
  }

  Session::Session(std::string const& file, std::string const& backend) : Session(file, optionsForBatches(backend)) {}

  Session::~Session() = default;

  bool Session::supports(std::string const& backend) {
    if (backend == "rocm")
      return hasProvider(rocmProvider) || hasProvider(migraphxProvider);
    return backend == "cpu" || (backend == "cuda" && hasProvider(cudaProvider));
  }

  ::Ort::SessionOptions Session::optionsFor(std::string const& backend) {
    if (!supports(backend))
      throw cms::Exception("RuntimeError") << "The installed ONNX Runtime " << ::Ort::GetVersionString()
                                           << " was not built for " << backend << ": see docs/inference.md.";
    try {
      environment();  // a provider needs its logger
      ::Ort::SessionOptions options;
      options.SetIntraOpNumThreads(1);
      if (backend == "cuda")
        addCuda(options);
      else if (backend == "rocm" && hasProvider(rocmProvider))
        options.AppendExecutionProvider_ROCM(OrtROCMProviderOptions());
      else if (backend == "rocm")
        options.AppendExecutionProvider_MIGraphX(withoutMemoryLimit(OrtMIGraphXProviderOptions{}));
      return options;
    } catch (::Ort::Exception const& error) {
      throw cms::Exception("RuntimeError") << "ONNX Runtime cannot use " << backend << ": " << error.what();
    }
  }

  Session::Results Session::run(std::span<Tensor const> inputs, std::span<std::size_t const> outputs) const {
    static auto const* const onHost = ::Ort::MemoryInfo::CreateCpu(OrtArenaAllocator, OrtMemTypeDefault).release();
    try {
      std::vector<::Ort::Value> values;
      std::vector<char const*> names;
      values.reserve(inputs.size());
      names.reserve(inputs.size() + outputs.size());
      for (auto const& [type, shape, numbers] : inputs) {
        names.push_back(inputs_[values.size()].name.c_str());
        values.push_back(::Ort::Value::CreateTensor(onHost, const_cast<void*>(numbers), numbersIn(shape) * sizeOf(type),
                                                    shape.data(), shape.size(),
                                                    elementTypes[static_cast<std::size_t>(type)]));
      }
      for (auto const output : outputs)
        names.push_back(outputs_[output].name.c_str());
      auto const given = std::make_shared<std::vector<::Ort::Value>>(
          session_->Run(::Ort::RunOptions(nullptr), names.data(), values.data(), values.size(),
                        names.data() + values.size(), outputs.size()));
      Results results{{}, given};
      for (std::size_t at = 0; at != outputs.size(); ++at) {
        Port const& port = outputs_[outputs[at]];
        auto& value = (*given)[at];
        if (!value.IsTensor()) {
          port.number();  // refuses all but probabilities
          value = asTensor(value);
        }
        results.tensors.push_back({port.type.value_or(Number{}), value.GetTensorTypeAndShapeInfo().GetShape(),
                                   port.type ? value.GetTensorRawData() : nullptr});
      }
      return results;
    } catch (::Ort::Exception const& error) {
      cms::Exception failure("RuntimeError");
      failure << "The model '" << file_ << "' has failed";
      for (std::size_t at = 0; at != inputs.size(); ++at)
        failure << (at == 0 ? " on '" : " and '") << inputs_[at].name << "' of shape " << textOf(inputs[at].shape);
      throw failure << ": " << error.what();
    }
  }

}  // namespace septum::internal::inference
