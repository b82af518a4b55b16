#include "FWCore/ArrowIO/plugins/PythonCalls.h"
#include "FWCore/Columns/interface/FileWriter.h"
#include "FWCore/PluginManager/interface/detail/Registry.h"
#include "FWCore/PythonParameterSet/interface/LoadConfiguration.h"

namespace septum::internal {

  namespace {
    void add(Object const& list, PyObject* newItem) {
      Object const owner{checked(newItem)};
      checked(PyList_Append(list.get(), newItem) == 0 ? newItem : nullptr);
    }

    PyObject* viewOf(void const* data, std::size_t bytes) {
      return PyMemoryView_FromMemory(static_cast<char*>(const_cast<void*>(data)), static_cast<Py_ssize_t>(bytes),
                                     PyBUF_READ);
    }

    /// The fields as `_parquet_writer._Field` takes them. It points into `rows`.
    Object describe(std::vector<Field> const& fields, Rows const& rows) {
      Object list{checked(PyList_New(0))};
      for (Field const& field : fields) {
        Column const& column = rows[field.leaf];
        unsigned const depth = column.type().depth;
        Object const buffers{checked(PyList_New(0))};
        if (field.kind == Field::Kind::List || field.kind == Field::Kind::Text)
          add(buffers, viewOf(column.offsets(field.level), (column.items(field.level) + 1) * sizeof(Column::Offset)));
        if (field.kind == Field::Kind::Number || field.kind == Field::Kind::Text)
          add(buffers, viewOf(column.numbers<char>(), column.items(depth) * sizeOf(column.type().element)));
        constexpr char const* kinds[] = {"number", "text", "list", "record"};
        add(list, Py_BuildValue("yssnOO", field.name.c_str(), kinds[static_cast<int>(field.kind)],
                                ColumnType{column.type().element}.name().c_str(),
                                static_cast<Py_ssize_t>(column.items(field.level)), buffers.get(),
                                describe(field.children, rows).get()));
      }
      return list;
    }

    /// pyarrow compresses a row group as it writes it, without the interpreter's lock but on one thread.
    class RowGroup final : public Cluster {
    public:
      RowGroup(PyObject* file, Field const& fields, Rows const& rows) : file_(file), fields_(fields), rows_(rows) {}

      std::size_t parts() const override { return 0; }
      void compress(std::size_t) override {}
      void write() override {
        PythonLock const lock;
        call(file_, "write", "(O)", describe(fields_.children, rows_).get());
      }

    private:
      PyObject* file_;
      Field const& fields_;
      Rows const& rows_;
    };

    class ParquetWriter final : public FileWriter {
    public:
      ParquetWriter(std::string const& path, Leaves const& events, Compression const& compression)
          : fields_(fieldsOf(events)) {
        ensurePython();
        PythonLock const lock;
        Object const module{checked(PyImport_ImportModule("FWCore.ArrowIO._parquet_writer"))};
        file_ = call(module.get(), "File", "yOsi", path.c_str(), describe(fields_.children, emptyRows(events)).get(),
                     compression.algorithm.c_str(), compression.level);
      }

      std::unique_ptr<Cluster> prepare(Rows const& events) override {
        return std::make_unique<RowGroup>(file_.get(), fields_, events);
      }

      void close(std::vector<SideTable> const& tables) override {
        PythonLock const lock;
        for (SideTable const& table : tables)
          call(file_.get(), "add_table", "sO", table.name.c_str(),
               describe(fieldsOf(table.leaves).children, table.rows).get());
        call(file_.get(), "close");
      }

    private:
      Field fields_;
      Object file_;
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
