#pragma once

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <memory>
#include <stdexcept>

namespace septum::internal {

  namespace py = pybind11;

  /// Runs `action` with the interpreter's lock. A Python exception is passed on as its message alone.
  template <class Action>
  auto inPython(Action action) {
    py::gil_scoped_acquire const lock;
    try {
      return action();
    } catch (py::error_already_set const& error) {
      // It may quote a path that is no UTF-8.
      throw std::runtime_error(py::bytes(py::str(error.value()).attr("encode")("utf-8", "surrogateescape")));
    }
  }

  struct DropWithLock {
    void operator()(py::object* object) const {
      py::gil_scoped_acquire const lock;
      delete object;
    }
  };

  /// One that any thread may drop.
  using KeptObject = std::unique_ptr<py::object, DropWithLock>;
  inline KeptObject keep(py::object object) { return KeptObject(new py::object(std::move(object))); }

}  // namespace septum::internal
