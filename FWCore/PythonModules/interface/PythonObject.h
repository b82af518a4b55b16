#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "FWCore/RuntimeTables/interface/TableModule.h"

using PyObject = struct _object;  // NOLINT(bugprone-reserved-identifier): as in Python.h

namespace septum::internal {

  /// The user's class or function, for the plugin that runs it. Its methods take the interpreter's lock themselves, and
  /// throw Python's exceptions as cms::Exception, with the user's traceback.
  class PythonObject {
  public:
    struct InputPort {
      edm::InputTag tag;
      TableRequest request;
    };
    struct OutputPort {
      std::string instance;
      RuntimeSchema schema;
    };

    /// For the plugin's constructor.
    explicit PythonObject(edm::ParameterSet const& parameters);
    ~PythonObject();
    /// For its `fillDescriptions`. The user's parameters have been checked in Python.
    static void describe(edm::ConfigurationDescriptions& descriptions);

    std::vector<InputPort> const& inputs() const { return inputs_; }
    std::vector<OutputPort> const& outputs() const { return outputs_; }
    void setInputSchemas(std::vector<RuntimeSchema> schemas);

    void beginJob();
    void endJob();
    /// As that of InterpretedModule.
    void runLaunch(std::function<void()> launch, unsigned threads) const;

    /// Calls the user's method with host arrays, and puts a copy of what it returns.
    void process(TableBatch& batch) const;
    /// The same with any arrays. `makeInputs` returns a new list with `(offsets, [columns])` for each input, or null
    /// with Python's error set. `takeResults` borrows `(verdicts, [(offsets, [columns])])`. Both run with the lock.
    void call(Batch const& batch,
              std::function<PyObject*()> const& makeInputs,
              std::function<void(PyObject*)> const& takeResults) const;

  private:
    struct State;

    std::unique_ptr<State> state_;
    std::vector<InputPort> inputs_;
    std::vector<OutputPort> outputs_;
    std::vector<RuntimeSchema> inputSchemas_;
  };

}  // namespace septum::internal
