#include <optional>
#include <stdexcept>
#include <utility>

#include "FWCore/ArrowIO/plugins/ArrowColumn.h"
#include "FWCore/ArrowIO/plugins/ParquetRows.h"
#include "FWCore/ArrowIO/plugins/PythonCalls.h"
#include "FWCore/Input/src/FileReader.h"
#include "FWCore/PluginManager/src/Registry.h"
#include "FWCore/PythonParameterSet/src/LoadConfiguration.h"

namespace septum::internal {

  namespace {
    PyObject* item(Object const& sequence, Py_ssize_t index) { return checked(PyTuple_GetItem(sequence.get(), index)); }

    template <class T>
    T const& inCapsule(PyObject* capsule, char const* name) {
      return *static_cast<T const*>(checked(PyCapsule_GetPointer(capsule, name)));
    }

    /// pyarrow lets go of the interpreter's lock while it decodes, so columns are read in parallel.
    class BatchReader final : public BlockReader {
    public:
      BatchReader(PyObject* file, std::string column, ColumnType type)
          : BlockReader(type), file_(file), column_(std::move(column)) {}

    private:
      std::uint64_t readBlock(std::uint64_t entry, Column& block) override {
        std::optional<PythonLock> lock{std::in_place};
        auto const batch = batchWith(entry);
        auto const first = PyLong_AsUnsignedLongLong(item(batch, 0));
        auto const& schema = inCapsule<arrow::Schema>(item(batch, 1), "arrow_schema");
        auto const& array = inCapsule<arrow::Array>(item(batch, 2), "arrow_array");
        lock.reset();
        arrow::decode(schema, array, first, block);
        return first;
      }

      Object batchWith(std::uint64_t entry) {
        // Starting anew is the only way back, and passes over whole row groups.
        constexpr std::uint64_t furthestWalk = 1 << 20;
        auto const next = std::exchange(nextEntry_, never);
        if (entry < next || entry - next > furthestWalk)
          batches_ = call(file_, "batches", "sK", column_.c_str(), static_cast<unsigned long long>(entry));
        while (true) {
          Object batch{PyIter_Next(batches_.get())};
          if (!batch && !PyErr_Occurred())
            throw std::runtime_error("the column ends early");
          checked(batch.get());
          auto const end =
              PyLong_AsUnsignedLongLong(item(batch, 0)) + inCapsule<arrow::Array>(item(batch, 2), "arrow_array").length;
          if (entry < end) {
            nextEntry_ = end;
            return batch;
          }
        }
      }

      static constexpr auto never = ~std::uint64_t{};

      PyObject* file_;
      std::string column_;
      Object batches_;
      std::uint64_t nextEntry_ = never;
    };

    class ParquetReader final : public FileReader {
    public:
      explicit ParquetReader(std::string const& path) {
        ensurePython();
        PythonLock const lock;
        Object const module{checked(PyImport_ImportModule("FWCore.ArrowIO._parquet"))};
        file_ = call(module.get(), "File", "y", path.c_str());
      }

      explicit ParquetReader(Object file) : file_(std::move(file)) {}

      std::unique_ptr<FileReader> openSibling(std::string const& name) override {
        PythonLock const lock;
        auto file = call(file_.get(), "sibling", "s", name.c_str());
        return file.get() == Py_None ? nullptr : std::make_unique<ParquetReader>(std::move(file));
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
        ColumnDescription description{checked(PyUnicode_AsUTF8(item(type, 0)))};
        if (auto const number = PyLong_AsLong(item(type, 1)); number >= 0)
          description.type = {Number(number), unsigned(PyLong_AsLong(item(type, 2))), item(type, 3) == Py_True};
        return description;
      }

      std::uint64_t bytesOf(std::string const& column) const override {
        PythonLock const lock;
        return PyLong_AsUnsignedLongLong(call(file_.get(), "size", "s", column.c_str()).get());
      }

      std::unique_ptr<ColumnReader> openColumn(std::string const& column) override {
        auto const type = describe(column).value_or(ColumnDescription{}).type;
        return std::make_unique<BatchReader>(file_.get(), column, type.value_or(ColumnType{}));
      }

    private:
      Object file_;
    };

    std::unique_ptr<FileReader> openParquetFile(std::string const& path, std::string const& treeName) {
      auto file = std::make_unique<ParquetReader>(path);
      // Any other name is meant for the ROOT files of the list.
      if (auto table = file->openSibling(treeName))
        return table;
      return file;
    }

    std::optional<std::uint64_t> countParquetFile(std::string const& path, std::string const& treeName) {
      return treeName.empty() || treeName == "Events" ? countParquetRows(path) : std::nullopt;
    }

    constexpr FileFormat format{&openParquetFile, &countParquetFile};
    PluginRegistration const registration{fileReaderCategory, "Parquet", {&format, nullptr, ""}};
  }  // namespace

}  // namespace septum::internal
