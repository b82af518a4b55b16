#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>

#include "FWCore/ArrowIO/plugins/ArrowColumn.h"
#include "FWCore/ArrowIO/plugins/ParquetRows.h"
#include "FWCore/ArrowIO/plugins/PythonCalls.h"
#include "FWCore/Columns/interface/FileReader.h"
#include "FWCore/PluginManager/interface/detail/Registry.h"
#include "FWCore/PythonParameterSet/interface/LoadConfiguration.h"

namespace septum::internal {

  namespace {
    PyObject* item(Object const& sequence, Py_ssize_t index) { return checked(PyTuple_GetItem(sequence.get(), index)); }

    template <class T>
    T const& inCapsule(PyObject* capsule, char const* name) {
      return *static_cast<T const*>(checked(PyCapsule_GetPointer(capsule, name)));
    }

    /// The first entry of each row group, and then the end of the last.
    using GroupBounds = std::vector<std::uint64_t>;

    /// pyarrow lets go of the interpreter's lock while it decodes, so several of these work in parallel.
    class BatchReader final : public ColumnReader {
    public:
      BatchReader(PyObject* file, GroupBounds const& groups, std::string column)
          : file_(file), groups_(groups), column_(std::move(column)) {}

      void read(std::uint64_t first, std::size_t count, Column& target) override {
        for (auto const end = first + count; first != end;) {
          if (first < batchStart_ || first >= batchEnd_)
            fetchBatchWith(first, count);
          auto const taken = std::min(end, batchEnd_) - first;
          arrow::appendRows(*schema_, *array_, first - batchStart_, taken, first, target);
          first += taken;
        }
        // This reader may now rest for long, and its memory is of more use to the next.
        if (first == groupEnd_)
          leaveGroup();
      }

    private:
      /// `wanted` is how many entries are read at a time.
      void fetchBatchWith(std::uint64_t entry, std::size_t wanted) try {
        PythonLock const lock;
        if (entry < batchStart_ || entry >= groupEnd_)
          enterGroupWith(entry, wanted);
        while (entry >= batchEnd_) {
          batch_.reset(PyIter_Next(batches_.get()));
          if (!batch_ && !PyErr_Occurred())
            throw std::runtime_error("the column ends early");
          checked(batch_.get());
          schema_ = &inCapsule<arrow::Schema>(item(batch_, 0), "arrow_schema");
          array_ = &inCapsule<arrow::Array>(item(batch_, 1), "arrow_array");
          batchStart_ = batchEnd_;
          batchEnd_ = std::min(batchEnd_ + array_->length, groupEnd_);
        }
      } catch (...) {
        leaveGroup();
        throw;
      }

      void enterGroupWith(std::uint64_t entry, std::size_t wanted) {
        auto const later = std::ranges::upper_bound(groups_, entry);
        if (later == groups_.end())
          throw std::runtime_error("the column ends early");
        batches_ = call(file_, "batches", "snn", column_.c_str(), static_cast<Py_ssize_t>(later - groups_.begin() - 1),
                        static_cast<Py_ssize_t>(wanted));
        batchStart_ = batchEnd_ = later[-1];
        groupEnd_ = *later;
      }

      void leaveGroup() {
        PythonLock const lock;
        batch_.reset();
        batches_.reset();
        batchStart_ = batchEnd_ = groupEnd_ = 0;
      }

      PyObject* file_;
      GroupBounds const& groups_;
      std::string column_;
      Object batches_, batch_;
      arrow::Schema const* schema_ = nullptr;
      arrow::Array const* array_ = nullptr;
      std::uint64_t batchStart_ = 0, batchEnd_ = 0, groupEnd_ = 0;
    };

    Object openWithPyarrow(std::string const& path) {
      ensurePython();
      PythonLock const lock;
      Object const module{checked(PyImport_ImportModule("FWCore.ArrowIO._parquet"))};
      return call(module.get(), "File", "y", path.c_str());
    }

    class ParquetReader final : public FileReader {
    public:
      explicit ParquetReader(Object file) : file_(std::move(file)) {
        PythonLock const lock;
        auto const sizes = call(file_.get(), "group_sizes");
        for (Py_ssize_t i = 0; i != PyTuple_Size(sizes.get()); ++i)
          groups_.push_back(groups_.back() + PyLong_AsUnsignedLongLong(item(sizes, i)));
      }

      std::unique_ptr<FileReader> openSibling(std::string const& name) override {
        PythonLock const lock;
        auto file = call(file_.get(), "sibling", "s", name.c_str());
        return file.get() == Py_None ? nullptr : std::make_unique<ParquetReader>(std::move(file));
      }

      std::uint64_t entries() const override { return groups_.back(); }
      std::uint64_t groupBoundary(std::uint64_t entry) const override {
        return *std::ranges::lower_bound(groups_, entry);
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

      bool mayHoldNulls(std::string const& column) const override {
        PythonLock const lock;
        return call(file_.get(), "may_hold_nulls", "s", column.c_str()).get() == Py_True;
      }

      std::uint64_t bytesOf(std::string const& column) const override {
        PythonLock const lock;
        return PyLong_AsUnsignedLongLong(call(file_.get(), "size", "s", column.c_str()).get());
      }

      std::unique_ptr<ColumnReader> openColumn(std::string const& column) override {
        return std::make_unique<BatchReader>(file_.get(), groups_, column);
      }

    private:
      Object file_;
      GroupBounds groups_{0};
    };

    std::unique_ptr<FileReader> openParquetFile(std::string const& path, std::string const& treeName) {
      auto file = std::make_unique<ParquetReader>(openWithPyarrow(path));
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
