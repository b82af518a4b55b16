// The only file that includes pybind11, which is slow to compile.

#include "FWCore/PythonParameterSet/interface/LoadConfiguration.h"

#include <pybind11/pybind11.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>

#include "FWCore/ParameterSet/interface/Parameter.h"

namespace py = pybind11;

namespace septum::internal {
  namespace {
    constexpr unsigned deepestNesting = 100;

    void requireStarted(PyStatus const& status, std::string const& python) {
      if (PyStatus_Exception(status) != 0) {
        throw edm::Exception(edm::errors::ConfigFileReadError)
            << "cannot start Python " << python << ": " << (status.err_msg != nullptr ? status.err_msg : "it exited")
            << "\nSEPTUM_PYTHON must name a Python " << PY_MAJOR_VERSION << '.' << PY_MINOR_VERSION
            << " executable, and PYTHONHOME should be unset.";
      }
    }

    void startInterpreter() {
      char const* const variable = std::getenv("SEPTUM_PYTHON");
      std::string const python = variable != nullptr ? variable : "";
      if (python.find('/') != std::string::npos && access(python.c_str(), X_OK) != 0) {
        requireStarted(PyStatus_Error("no such executable"), python);
      }

      PyPreConfig preConfig;
      PyPreConfig_InitPythonConfig(&preConfig);
      preConfig.utf8_mode = 1;
      preConfig.configure_locale = 0;  // Plugins parse and print numbers in the C locale.
      requireStarted(Py_PreInitialize(&preConfig), python);

      PyConfig config;
      PyConfig_InitPythonConfig(&config);
      config.install_signal_handlers = 0;
      config.configure_c_stdio = 0;
      // Python finds its prefix, and any virtual environment, from the name of its executable.
      auto status =
          python.empty() ? PyStatus_Ok() : PyConfig_SetBytesString(&config, &config.program_name, python.c_str());
      if (PyStatus_Exception(status) == 0) {
        status = Py_InitializeFromConfig(&config);
      }
      PyConfig_Clear(&config);
      requireStarted(status, python);
      PyEval_SaveThread();
    }

    /// Importing `signal` installs a SIGINT handler whatever the interpreter was told, and no Python code will be
    /// running to act on it.
    class InterruptHandlerKeeper {
    public:
      InterruptHandlerKeeper() { sigaction(SIGINT, nullptr, &saved_); }
      InterruptHandlerKeeper(InterruptHandlerKeeper const&) = delete;
      InterruptHandlerKeeper& operator=(InterruptHandlerKeeper const&) = delete;
      ~InterruptHandlerKeeper() { sigaction(SIGINT, &saved_, nullptr); }

    private:
      struct sigaction saved_{};
    };

    py::object owned(PyObject* result) {
      if (result == nullptr) {
        throw py::error_already_set();
      }
      return py::reinterpret_steal<py::object>(result);
    }

    // Bytes that are not UTF-8, as in an old file name, survive the trip to Python and back.
    py::object toPython(std::string const& text) {
      return owned(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape"));
    }

    std::string toText(py::handle text) {
      return py::bytes{owned(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogateescape"))};
    }

    template <class T>
    T item(py::handle sequence, Py_ssize_t index) {
      return owned(PySequence_GetItem(sequence.ptr(), index)).cast<T>();
    }

    template <class T>
    void decode(py::handle from, T& to, unsigned) {
      if constexpr (std::is_arithmetic_v<T>) {
        to = from.cast<T>();
      } else if (auto const text = toText(from); !text.empty()) {
        to = T{text};
      }
    }

    edm::EventID eventAt(py::handle numbers, Py_ssize_t first) {
      return {item<unsigned>(numbers, first), item<unsigned>(numbers, first + 1),
              item<unsigned long long>(numbers, first + 2)};
    }
    edm::LuminosityBlockID lumiAt(py::handle numbers, Py_ssize_t first) {
      return {item<unsigned>(numbers, first), item<unsigned>(numbers, first + 1)};
    }

    void decode(py::handle from, edm::EventID& to, unsigned) { to = eventAt(from, 0); }
    void decode(py::handle from, edm::EventRange& to, unsigned) { to = {eventAt(from, 0), eventAt(from, 3)}; }
    void decode(py::handle from, edm::LuminosityBlockID& to, unsigned) { to = lumiAt(from, 0); }
    void decode(py::handle from, edm::LuminosityBlockRange& to, unsigned) { to = {lumiAt(from, 0), lumiAt(from, 2)}; }
    void decode(py::handle from, edm::ParameterSet& to, unsigned depth);

    template <class T>
    void decode(py::handle from, std::vector<T>& to, unsigned depth) {
      to = std::vector<T>(py::len(from));
      for (Py_ssize_t i = 0; i != std::ssize(to); ++i) {
        decode(item<py::object>(from, i), to[i], depth);
      }
    }

    template <class T>
    ParameterValue decodeAs(py::handle from, unsigned depth) {
      T value{};
      decode(from, value, depth);
      return ParameterValue::of(value);
    }

    ParameterValue decodeValue(std::string_view type, py::handle from, unsigned depth) {
#define SEPTUM_DECODE_IF_NAMED(name, Type) \
  if (type == #name) {                     \
    return decodeAs<Type>(from, depth);    \
  }
      SEPTUM_PARAMETER_TYPES(SEPTUM_DECODE_IF_NAMED)
#undef SEPTUM_DECODE_IF_NAMED
      throw edm::Exception(edm::errors::Configuration) << "parameters of type cms." << type << " are not supported";
    }

    /// Builds up one line of context, "reading parameter a.b.c of module 'm'", from the inside out.
    void addPlace(cms::Exception& error, std::string const& name, py::handle pset) {
      constexpr std::string_view opening = "Reading parameter ";
      auto place = name;
      if (!error.context().empty()) {
        auto const& inner = error.context().back();
        if (inner.ends_with('\'')) {
          return;
        }
        place += '.' + inner.substr(opening.size());
      }
      for (auto const* key : {"@module_label", "@service_type"}) {
        if (auto* const label = PyDict_GetItemString(pset.ptr(), key)) {
          place += " of '" + toText(item<py::object>(label, 2)) + "'";
        }
      }
      error.clearContext();
      error.addContext(std::string{opening} + place);
    }

    void decode(py::handle from, edm::ParameterSet& to, unsigned depth) {
      if (depth > deepestNesting + 1) {  // The job itself is one more level.
        throw edm::Exception(edm::errors::Configuration) << "PSets are nested more than " << deepestNesting << " deep";
      }
      for (auto const& [key, encoded] : from.cast<py::dict>()) {
        auto const name = toText(key);
        auto const type = toText(item<py::object>(encoded, 0));
        try {
          ParameterAccess::set(to, name, decodeValue(type, item<py::object>(encoded, 2), depth + 1),
                               item<bool>(encoded, 1));
        } catch (cms::Exception& error) {
          addPlace(error, name, from);
          throw;
        } catch (std::exception const&) {
          edm::Exception error{edm::errors::Configuration, "the value does not fit a cms." + type};
          addPlace(error, name, from);
          throw error;
        }
      }
    }

    /// As Python itself does: None is success, and anything but a number is printed.
    int exitCodeOf(py::object const& code) {
      if (code.is_none()) {
        return 0;
      }
      if (py::isinstance<py::int_>(code)) {
        return static_cast<int>(PyLong_AsUnsignedLongMask(code.ptr()));
      }
      PySys_FormatStderr("%S\n", code.ptr());
      return 1;
    }

    constexpr char const* jobModule = "FWCore.ParameterSet._job";

    py::object toPython(std::optional<std::string> const& text) { return text ? toPython(*text) : py::none{}; }
    py::object toPython(bool flag) { return py::bool_{flag}; }
    py::object toPython(std::vector<std::string> const& words) {
      py::object list = py::list{};
      for (auto const& word : words) {
        list.attr("append")(toPython(word));
      }
      return list;
    }
  }  // namespace

  void ensurePython() {
    [[maybe_unused]] static bool const started = [] {
      if (Py_IsInitialized() == 0) {
        InterruptHandlerKeeper const keeper;
        startInterpreter();
      }
      return true;
    }();
  }

  edm::ParameterSet callPython(char const* module, char const* function, std::vector<PythonArgument> const& arguments) {
    ensurePython();
    InterruptHandlerKeeper const keeper;
    py::gil_scoped_acquire const gil;
    py::object job;
    try {
      job = py::module_::import(jobModule);
      py::list given;
      for (auto const& argument : arguments) {
        given.append(std::visit([](auto const& value) { return toPython(value); }, argument));
      }
      py::object const encoded = py::module_::import(module).attr(function)(*given);
      edm::ParameterSet result;
      if (!encoded.is_none()) {
        decode(encoded, result, 0);
      }
      return result;
    } catch (py::error_already_set const& error) {
      if (!job) {
        throw edm::Exception(edm::errors::ConfigFileReadError)
            << "cannot import the configuration language: " << error.what()
            << "\nStart the program with 'septum run' or 'septum exec', which set PYTHONPATH.";
      }
      if (error.matches(PyExc_SystemExit)) {
        throw ConfigurationExit{exitCodeOf(error.value().attr("code"))};
      }
      if (error.matches(job.attr("JobError"))) {
        auto const code = static_cast<edm::errors::ErrorCodes>(error.value().attr("code").cast<int>());
        throw edm::Exception(code, toText(error.value().attr("message")));
      }
      throw edm::Exception(edm::errors::ConfigFileReadError, error.what());
    }
  }

  edm::ParameterSet loadConfiguration(std::vector<std::string> const& argv, std::optional<std::string> const& text) {
    return callPython(jobModule, "load", {argv, text});
  }
}  // namespace septum::internal
