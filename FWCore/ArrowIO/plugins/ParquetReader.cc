#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <stdexcept>

#include "FWCore/ArrowIO/plugins/ArrowColumn.h"
#include "FWCore/Input/src/FileReader.h"
#include "FWCore/PluginManager/src/Registry.h"
#include "FWCore/PythonParameterSet/src/LoadConfiguration.h"

namespace septum::internal {

  namespace {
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

    [[noreturn]] void throwPythonError() {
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

    PyObject* item(Object const& sequence, Py_ssize_t index) { return checked(PyTuple_GetItem(sequence.get(), index)); }

    class StreamReader final : public ColumnReader {
    public:
      StreamReader(PyObject* file, std::string column) : file_(file), column_(std::move(column)) {}

      std::uint64_t readBlock(std::uint64_t entry, Column& block) override {
        PythonLock const lock;
        if (stream_ == nullptr) {
          start(entry);
        }
        while (true) {
          arrow::Owned<arrow::Array> batch;
          check(stream_->getNext(stream_, &batch));
          if (batch.release == nullptr) {
            throw std::runtime_error("the column ends early");
          }
          auto const first = nextEntry_;
          nextEntry_ += batch.length;
          if (entry < nextEntry_) {
            arrow::append(*schema_.children[0], *batch.children[0], first, block);
            return first;
          }
        }
      }

    private:
      void start(std::uint64_t entry) {
        owner_ = call(file_, "stream", "sKn", column_.c_str(), static_cast<unsigned long long>(entry),
                      static_cast<Py_ssize_t>(entriesPerChunk));
        nextEntry_ = PyLong_AsUnsignedLongLong(item(owner_, 0));
        stream_ = static_cast<arrow::Stream*>(checked(PyCapsule_GetPointer(item(owner_, 1), "arrow_array_stream")));
        check(stream_->getSchema(stream_, &schema_));
      }

      void check(int status) const {
        if (status != 0) {
          char const* const error = stream_->getLastError(stream_);
          std::string const cause = error != nullptr ? error : "pyarrow failed";
          throw std::runtime_error(cause.substr(0, cause.find(". Detail: Python exception")));
        }
      }

      PyObject* file_;
      std::string column_;
      Object owner_;  // of the stream
      arrow::Stream* stream_ = nullptr;
      arrow::Owned<arrow::Schema> schema_;
      std::uint64_t nextEntry_ = 0;
    };

    class ParquetReader final : public FileReader {
    public:
      explicit ParquetReader(std::string const& path) {
        ensurePython();
        PythonLock const lock;
        Object const module{checked(PyImport_ImportModule("FWCore.ArrowIO._parquet"))};
        file_ = call(module.get(), "File", "y", path.c_str());
      }

      std::uint64_t entries() const override {
        PythonLock const lock;
        return PyLong_AsUnsignedLongLong(call(file_.get(), "entries").get());
      }

      std::vector<std::string> columnNames() const override {
        PythonLock const lock;
        auto const names = call(file_.get(), "names");
        std::vector<std::string> result;
        for (Py_ssize_t i = 0; i != PyTuple_Size(names.get()); ++i) {
          result.emplace_back(checked(PyUnicode_AsUTF8(item(names, i))));
        }
        return result;
      }

      std::optional<ColumnDescription> describe(std::string const& column) const override {
        PythonLock const lock;
        auto const type = call(file_.get(), "describe", "s", column.c_str());
        if (type.get() == Py_None) {
          return std::nullopt;
        }
        auto const* const schema = checked(PyCapsule_GetPointer(item(type, 1), "arrow_schema"));
        return ColumnDescription{checked(PyUnicode_AsUTF8(item(type, 0))),
                                 arrow::columnType(*static_cast<arrow::Schema const*>(schema))};
      }

      std::unique_ptr<ColumnReader> openColumn(std::string const& column) override {
        return std::make_unique<StreamReader>(file_.get(), column);
      }

    private:
      Object file_;
    };

    std::unique_ptr<FileReader> openParquetFile(std::string const& path, std::string const& /*treeName*/) {
      return std::make_unique<ParquetReader>(path);
    }

    constexpr FileFormat format{&openParquetFile};
    PluginRegistration const registration{fileReaderCategory, "Parquet", {&format, nullptr, ""}};
  }  // namespace

}  // namespace septum::internal
