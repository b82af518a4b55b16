#include <oneapi/tbb/task_arena.h>

#include <algorithm>
#include <optional>
#include <stdexcept>
#include <utility>

#include "FWCore/ArrowIO/plugins/ArrowColumn.h"
#include "FWCore/ArrowIO/plugins/Interpreter.h"
#include "FWCore/ArrowIO/plugins/ParquetRows.h"
#include "FWCore/Columns/interface/FileReader.h"
#include "FWCore/PluginManager/interface/detail/Registry.h"
#include "FWCore/PythonParameterSet/interface/LoadConfiguration.h"

namespace septum::internal {

  namespace {
    /// The first entry of each row group, and then the end of the last.
    using GroupBounds = std::vector<std::uint64_t>;

    /// pyarrow lets go of the interpreter's lock while it decodes, so several of these work in parallel.
    class BatchReader final : public ColumnReader {
    public:
      BatchReader(py::handle file, GroupBounds const& groups, std::string column)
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
        inPython([&] {
          if (entry < batchStart_ || entry >= groupEnd_)
            enterGroupWith(entry, wanted);
          while (entry >= batchEnd_)
            takeNextBatch();
        });
      } catch (...) {
        leaveGroup();
        throw;
      }

      void enterGroupWith(std::uint64_t entry, std::size_t wanted) {
        auto const later = std::ranges::upper_bound(groups_, entry);
        if (later == groups_.end())
          throw std::runtime_error("the column ends early");
        // Each batch needs the interpreter's lock, which many threads would otherwise queue up for.
        std::size_t const readsInBatch = std::max(tbb::this_task_arena::max_concurrency() / 4, 1);
        batches_ = keep(file_.attr("batches")(column_, later - groups_.begin() - 1, readsInBatch * wanted));
        batchStart_ = batchEnd_ = later[-1];
        groupEnd_ = *later;
      }

      void takeNextBatch() {
        batch_ = keep(batches_->attr("__next__")());
        if (batch_->is_none())
          throw std::runtime_error("the column ends early");
        auto const [schema, array] = batch_->cast<std::pair<py::capsule, py::capsule>>();
        schema_ = schema.get_pointer<arrow::Schema>();
        array_ = array.get_pointer<arrow::Array>();
        batchStart_ = batchEnd_;
        batchEnd_ = std::min(batchEnd_ + array_->length, groupEnd_);
      }

      void leaveGroup() {
        py::gil_scoped_acquire const lock;
        batch_.reset();
        batches_.reset();
        batchStart_ = batchEnd_ = groupEnd_ = 0;
      }

      py::handle file_;
      GroupBounds const& groups_;
      std::string column_;
      KeptObject batches_, batch_;
      arrow::Schema const* schema_ = nullptr;
      arrow::Array const* array_ = nullptr;
      std::uint64_t batchStart_ = 0, batchEnd_ = 0, groupEnd_ = 0;
    };

    class ParquetReader final : public FileReader {
    public:
      /// With the interpreter's lock.
      explicit ParquetReader(py::object file) : file_(keep(std::move(file))) {
        for (auto const size : ask<std::vector<std::uint64_t>>("group_sizes"))
          groups_.push_back(groups_.back() + size);
      }

      std::unique_ptr<FileReader> openSibling(std::string const& name) override {
        return inPython([&] {
          py::object file = file_->attr("sibling")(name);
          return file.is_none() ? nullptr : std::make_unique<ParquetReader>(std::move(file));
        });
      }

      std::uint64_t entries() const override { return groups_.back(); }
      std::uint64_t groupBoundary(std::uint64_t entry) const override {
        return *std::ranges::lower_bound(groups_, entry);
      }

      std::vector<std::string> columnNames() const override { return ask<std::vector<std::string>>("names"); }

      std::optional<ColumnDescription> describe(std::string const& column) const override {
        auto const leaf = ask<std::optional<std::tuple<std::string, int, int, bool>>>("describe", column);
        if (!leaf)
          return std::nullopt;
        auto const& [storedType, number, depth, isText] = *leaf;
        ColumnDescription description{storedType};
        if (number >= 0)
          description.type = {Number(number), unsigned(depth), isText};
        return description;
      }

      bool mayHoldNulls(std::string const& column) const override { return ask<bool>("may_hold_nulls", column); }
      std::uint64_t bytesOf(std::string const& column) const override { return ask<std::int64_t>("size", column); }

      std::unique_ptr<ColumnReader> openColumn(std::string const& column) override {
        return std::make_unique<BatchReader>(*file_, groups_, column);
      }

    private:
      template <class Result, class... Arguments>
      Result ask(char const* method, Arguments const&... arguments) const {
        return inPython([&] { return py::cast<Result>(file_->attr(method)(arguments...)); });
      }

      KeptObject file_;
      GroupBounds groups_{0};
    };

    std::unique_ptr<FileReader> openParquetFile(std::string const& path, std::string const& treeName) {
      ensurePython();
      auto file = inPython([&] {
        return std::make_unique<ParquetReader>(
            py::module_::import("FWCore.ArrowIO._parquet").attr("File")(py::bytes(path)));
      });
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
