#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <memory>
#include <stdexcept>

namespace septum::internal {

  class PythonLock {
  public:
    PythonLock() = default;
    PythonLock(PythonLock const&) = delete;
    PythonLock& operator=(PythonLock const&) = delete;
    ~PythonLock() { PyGILState_Release(state_); }

  private:
    PyGILState_STATE state_ = PyGILState_Ensure();
  };

  struct DropReference {
    void operator()(PyObject* object) const {
      PythonLock const lock;
      Py_DECREF(object);
    }
  };
  using Object = std::unique_ptr<PyObject, DropReference>;

  [[noreturn]] inline void throwPythonError() {
    PyObject* type = nullptr;
    PyObject* value = nullptr;
    PyObject* traceback = nullptr;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    Object const owners[] = {Object{type}, Object{value}, Object{traceback}};
    Object const message{PyObject_Str(value)};
    char const* const text = message ? PyUnicode_AsUTF8(message.get()) : nullptr;
    PyErr_Clear();
    throw std::runtime_error(text != nullptr ? text : "pyarrow failed");
  }

  /// The result of a Python call, which is null if it raised.
  template <class T>
  T* checked(T* result) {
    if (result == nullptr) {
      throwPythonError();
    }
    return result;
  }

  template <class... Args>
  Object call(PyObject* object, char const* method, char const* format = nullptr, Args... args) {
    return Object{checked(PyObject_CallMethod(object, method, format, args...))};
  }

}  // namespace septum::internal
