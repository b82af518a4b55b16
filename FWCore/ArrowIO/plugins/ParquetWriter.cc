#include "FWCore/ArrowIO/plugins/Interpreter.h"
#include "FWCore/Columns/interface/FileWriter.h"
#include "FWCore/PluginManager/interface/detail/Registry.h"
#include "FWCore/PythonParameterSet/interface/LoadConfiguration.h"

namespace septum::internal {

  namespace {
    py::memoryview viewOf(void const* data, std::size_t bytes) {
      return py::memoryview::from_memory(data, static_cast<py::ssize_t>(bytes));
    }

    /// The fields as `_parquet_writer._Field` takes them. It points into `rows`.
    py::list describe(std::vector<Field> const& fields, Rows const& rows) {
      py::list list;
      for (Field const& field : fields) {
        Column const& column = rows[field.leaf];
        ColumnType const type = column.type();
        py::list buffers;
        if (field.kind == Field::Kind::List || field.kind == Field::Kind::Text)
          buffers.append(viewOf(column.offsets(field.level), (column.items(field.level) + 1) * sizeof(Column::Offset)));
        if (field.kind == Field::Kind::Number || field.kind == Field::Kind::Text)
          buffers.append(viewOf(column.numbers<char>(), column.items(type.depth) * sizeOf(type.element)));
        constexpr char const* kinds[] = {"number", "text", "list", "record"};
        list.append(py::make_tuple(py::bytes(field.name), kinds[static_cast<int>(field.kind)],
                                   ColumnType{type.element}.name(), column.items(field.level), buffers,
                                   describe(field.children, rows)));
      }
      return list;
    }

    /// pyarrow compresses a row group as it writes it, without the interpreter's lock but on one thread.
    class RowGroup final : public Cluster {
    public:
      RowGroup(py::handle file, Field const& fields, Rows const& rows) : file_(file), fields_(fields), rows_(rows) {}

      std::size_t parts() const override { return 0; }
      void compress(std::size_t) override {}
      void write() override {
        inPython([this] { file_.attr("write")(describe(fields_.children, rows_)); });
      }

    private:
      py::handle file_;
      Field const& fields_;
      Rows const& rows_;
    };

    class ParquetWriter final : public FileWriter {
    public:
      ParquetWriter(std::string const& path, Leaves const& events, Compression const& compression)
          : fields_(fieldsOf(events)) {
        ensurePython();
        inPython([&] {
          auto const module = py::module_::import("FWCore.ArrowIO._parquet_writer");
          file_ = keep(module.attr("File")(py::bytes(path), describe(fields_.children, emptyRows(events)),
                                           compression.algorithm, compression.level));
        });
      }

      std::unique_ptr<Cluster> prepare(Rows const& events) override {
        return std::make_unique<RowGroup>(*file_, fields_, events);
      }

      void close(std::vector<SideTable> const& tables) override {
        inPython([&] {
          for (SideTable const& table : tables)
            file_->attr("add_table")(table.name, describe(fieldsOf(table.leaves).children, table.rows));
          file_->attr("close")();
        });
      }

    private:
      Field fields_;
      KeptObject file_;
    };

    std::unique_ptr<FileWriter> createParquetFile(std::string const& directory,
                                                  std::string const& name,
                                                  Leaves const& events,
                                                  Compression const& compression) {
      return std::make_unique<ParquetWriter>(directory + '/' + name, events, compression);
    }

    constexpr OutputFormat outputFormat{&createParquetFile};
    PluginRegistration const writerRegistration{fileWriterCategory, "Parquet", {&outputFormat, nullptr, ""}};
  }  // namespace

}  // namespace septum::internal
