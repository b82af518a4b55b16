#include "FWCore/PythonModules/interface/PythonObject.h"

#include <malloc.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <tuple>

#include "FWCore/ParameterSet/interface/ConfigurationDescriptions.h"
#include "FWCore/PythonModules/src/Bindings.h"
#include "FWCore/PythonModules/src/InterpreterThreads.h"
#include "FWCore/PythonParameterSet/interface/LoadConfiguration.h"

namespace septum::internal {

  namespace {
    constexpr char const* runnerModule = "FWCore.PythonModules._runner";
    /// A call costs milliseconds, so its batch is worth waiting for.
    constexpr double usualDeadlineMs = 100;

    // As _runner.py has them.
    using GivenColumn = std::tuple<std::string, std::optional<int>, unsigned, std::optional<double>>;
    using GivenInput = std::tuple<std::string, std::vector<GivenColumn>, std::optional<bool>>;
    using GivenSchema = std::pair<std::vector<std::tuple<std::string, int, unsigned>>, bool>;

    /// The exception's category is the name of its class in Python.
    template <class Action>
    void withInterpreter(Action const& action) {
      py::gil_scoped_acquire const lock;
      try {
        action();
      } catch (py::error_already_set const& error) {
        std::pair<std::string, std::string> explained{"PythonError", {}};
        try {
          py::object const trace = error.trace() ? error.trace() : py::none();
          explained =
              py::module_::import(runnerModule).attr("explain")(error.value(), trace).cast<decltype(explained)>();
        } catch (py::error_already_set const&) {
          explained.second = error.what();
        }
        throw cms::Exception(explained.first, explained.second);
      }
    }

    /// Array code frees and takes megabytes in every call. By default they would go back to the system each time.
    void keepFreedMemory() {
      char const* const tunables = std::getenv("GLIBC_TUNABLES");
      if ((tunables && std::strstr(tunables, "_threshold")) || std::getenv("MALLOC_MMAP_THRESHOLD_") ||
          std::getenv("MALLOC_TRIM_THRESHOLD_"))
        return;
      mallopt(M_MMAP_THRESHOLD, 32 << 20);
      mallopt(M_TRIM_THRESHOLD, 64 << 20);
    }

    /// Python has a buffer of its own.
    void flushBeforePython() { std::fflush(stdout); }

    /// The module may change or keep its array.
    template <class T = void>
    std::shared_ptr<T const> copyOf(py::handle array, std::size_t bytes) {
      py::buffer_info const memory = py::reinterpret_borrow<py::buffer>(array).request();
      if (std::cmp_not_equal(memory.size * memory.itemsize, bytes))
        throw cms::Exception("InvalidResult") << "An array has changed while it was being returned.";
      std::shared_ptr<void> const copy = allocateArray<std::byte>(bytes);
      if (bytes != 0)
        std::memcpy(copy.get(), memory.ptr, bytes);
      return std::static_pointer_cast<T const>(copy);
    }

    BatchTable tableFrom(py::tuple const& given, RuntimeSchema const& schema, unsigned events) {
      BatchTable table{
          events,
          schema.hasOneRow ? oneRowEach() : copyOf<std::int64_t>(given[0], (events + 1) * sizeof(std::int64_t)),
          {}};
      py::list const columns = given[1];
      for (RuntimeColumn const& column : schema.columns)
        table.columns.push_back(copyOf(columns[table.columns.size()], table.rows() * column.elementSize()));
      return table;
    }

    py::tuple toPython(BatchTable const& table, RuntimeSchema const& schema) {
      py::list columns;
      for (std::size_t index = 0; index != table.columns.size(); ++index)
        columns.append(SharedMemory{table.columns[index], table.rows() * schema.columns[index].elementSize()});
      return py::make_tuple(SharedMemory{table.offsets, (table.events + 1) * sizeof(std::int64_t)}, columns);
    }
  }  // namespace

  struct [[gnu::visibility("hidden")]] PythonObject::State {
    ~State() {
      threads.reset();
      py::gil_scoped_acquire const lock;
      if (runner && !py::reinterpret_steal<py::object>(PyObject_CallMethod(runner.ptr(), "close", nullptr)))
        PyErr_WriteUnraisable(runner.ptr());
      runner = {};
    }

    py::object runner;
    bool isConcurrent = false;
    std::shared_ptr<InterpreterThreads> threads = InterpreterThreads::shared();
  };

  PythonObject::PythonObject(edm::ParameterSet const& parameters) {
    if (!parameters.exists("@python"))
      throw edm::Exception(edm::errors::Configuration)
          << "In place of this plugin's name, give the configuration your Python class or function.";
    ensurePython();
    keepFreedMemory();
    flushBeforePython();
    state_ = std::make_unique<State>();
    withInterpreter([&] {
      py::object const& runner = state_->runner =
          py::module_::import(runnerModule)
              .attr("Runner")(parameters.getParameter<std::string>("@module_label"),
                              parameters.getParameter<std::string>("@python"), bindClasses());
      state_->isConcurrent = runner.attr("is_concurrent").cast<bool>();
      for (auto const& [tag, columns, hasOneRow] : runner.attr("inputs")().cast<std::vector<GivenInput>>()) {
        auto& wanted = inputs_.emplace_back(InputPort{edm::InputTag(tag), {{}, hasOneRow}}).request.columns;
        for (auto const& [name, number, length, fallback] : columns)
          wanted.push_back({name, number ? std::optional(Number(*number)) : std::nullopt, length, fallback});
      }
      for (auto const& [instance, schema] :
           runner.attr("outputs")().cast<std::vector<std::pair<std::string, GivenSchema>>>()) {
        auto& columns = outputs_.emplace_back(OutputPort{instance, {{}, schema.second}}).schema.columns;
        for (auto const& [name, number, length] : schema.first)
          columns.push_back({name, Number(number), length});
      }
    });
  }

  PythonObject::~PythonObject() = default;

  void PythonObject::describe(edm::ConfigurationDescriptions& descriptions) {
    edm::ParameterSetDescription description;
    description.setAllowAnything();
    description.addUntracked<double>("batchDeadlineMs", usualDeadlineMs);
    BatchedModule::describeBatchParameters(description);
    descriptions.addDefault(description);
  }

  void PythonObject::setInputSchemas(std::vector<RuntimeSchema> schemas) {
    inputSchemas_ = std::move(schemas);
    std::vector<GivenSchema> given;
    for (auto const& [columns, hasOneRow] : inputSchemas_) {
      given.push_back({{}, hasOneRow});
      for (RuntimeColumn const& column : columns)
        given.back().first.emplace_back(column.name, static_cast<int>(column.type), column.arrayLength);
    }
    withInterpreter([&] { state_->runner.attr("set_input_schemas")(given); });
  }

  void PythonObject::beginJob() {
    flushBeforePython();
    withInterpreter([this] { state_->runner.attr("begin_job")(); });
  }

  void PythonObject::endJob() {
    flushBeforePython();
    withInterpreter([this] { state_->runner.attr("end_job")(); });
  }

  void PythonObject::runLaunch(std::function<void()> launch, unsigned threads) const {
    state_->threads->run(std::move(launch), state_->isConcurrent ? nullptr : this, threads);
  }

  void PythonObject::call(Batch const& batch,
                          std::function<PyObject*()> const& makeInputs,
                          std::function<void(PyObject*)> const& takeResults) const {
    auto const events = std::make_shared<CalledEvents>(batch);
    try {
      withInterpreter([&] {
        auto const inputs = py::reinterpret_steal<py::object>(makeInputs());
        if (!inputs)
          throw py::error_already_set();
        takeResults(state_->runner.attr("call")(events, inputs).ptr());
      });
    } catch (cms::Exception& error) {
      events->end();
      if (auto const parts = batch.parts(); batch.size() > 1)
        error << "\nThe batch's events are from " << idInPart(parts.front(), 0) << " to "
              << idInPart(parts.back(), parts.back().size - 1) << '.';
      throw;
    } catch (...) {
      events->end();
      throw;
    }
    events->end();
  }

  void PythonObject::process(TableBatch& batch) const {
    auto const events = static_cast<unsigned>(batch.size());
    auto const makeInputs = [&] {
      py::list inputs;
      for (unsigned port = 0; port != inputSchemas_.size(); ++port)
        inputs.append(toPython(batch.input(port), inputSchemas_[port]));
      return inputs.release().ptr();
    };
    call(batch.events(), makeInputs, [&](PyObject* returned) {
      auto const results = py::reinterpret_borrow<py::tuple>(returned);
      if (!results[0].is_none())
        batch.accept(copyOf<bool>(results[0], events));
      py::list const tables = results[1];
      for (unsigned port = 0; port != outputs_.size(); ++port)
        batch.put(port, tableFrom(tables[port], outputs_[port].schema, events));
    });
  }

}  // namespace septum::internal
