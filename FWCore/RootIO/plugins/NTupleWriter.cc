#include <TFile.h>

#include <ROOT/RField.hxx>
#include <ROOT/RNTupleModel.hxx>
#include <ROOT/RNTupleWriteOptions.hxx>
#include <algorithm>

#include "FWCore/Columns/interface/FileWriter.h"
#include "FWCore/PluginManager/interface/detail/Registry.h"
#include "FWCore/RootIO/plugins/NewRootFile.h"
#include "FWCore/RootIO/src/NTupleInternals.h"

namespace septum::internal {

  namespace {
    constexpr std::size_t pageBytes = 1 << 20;

    /// The type's C++ name; empty if it holds a record, which has none.
    std::string typeNameOf(Field const& field, Leaves const& leaves) {
      if (field.kind == Field::Kind::Record)
        return {};
      if (field.kind == Field::Kind::Text)
        return "std::string";
      if (field.kind == Field::Kind::Number) {
        std::string const name = ColumnType{leaves[field.leaf].type.element}.name();
        return name.ends_with("_t") ? "std::" + name : name;
      }
      std::string const element = typeNameOf(field.children.front(), leaves);
      return element.empty() ? element : "std::vector<" + element + '>';
    }

    std::unique_ptr<ROOT::RFieldBase> makeField(Field const& field, Leaves const& leaves) {
      if (std::string const type = typeNameOf(field, leaves); !type.empty())
        return ROOT::RFieldBase::Create(field.name, type).Unwrap();
      if (field.kind == Field::Kind::List)
        return ROOT::RVectorField::CreateUntyped(field.name, makeField(field.children.front(), leaves));
      std::vector<std::unique_ptr<ROOT::RFieldBase>> members;
      members.reserve(field.children.size());
      for (Field const& member : field.children)
        members.push_back(makeField(member, leaves));
      return std::make_unique<ROOT::RRecordField>(field.name, std::move(members));
    }

    /// One column of the RNTuple, and the level of the leaf that fills it.
    struct DiskColumn {
      ROOT::DescriptorId_t id;
      std::size_t leaf;
      unsigned level;
    };

    std::unique_ptr<ROOT::RNTupleModel> makeModel(Leaves const& leaves) {
      auto model = ROOT::RNTupleModel::CreateBare();
      for (Field const top = fieldsOf(leaves); Field const& field : top.children)
        model->AddField(makeField(field, leaves));
      return model;
    }

    class Table {
    public:
      Table(TFile& file, std::string const& name, Leaves const& leaves, ROOT::RNTupleWriteOptions const& options)
          : writer(file, name, makeModel(leaves), options) {
        addColumns(fieldsOf(leaves), writer.descriptor().GetFieldZero());
        std::ranges::sort(columns, {}, &DiskColumn::id);
      }

      ntuple::PageWriter writer;
      std::vector<DiskColumn> columns;

    private:
      void addColumns(Field const& field, ROOT::RFieldDescriptor const& described) {
        for (unsigned level = field.level; auto const id : described.GetLogicalColumnIds())
          columns.push_back({id, field.leaf, level++});
        for (std::size_t child = 0; child != field.children.size(); ++child)
          addColumns(field.children[child], writer.descriptor().GetFieldDescriptor(described.GetLinkIds().at(child)));
      }
    };

    class PageCluster final : public Cluster {
    public:
      PageCluster(NewRootFile const& file, Table& table, Rows const& rows) : file_(file), table_(table), rows_(rows) {
        // The lists of one collection, such as Muon_pt and Muon_eta, have the same offsets: compress those once.
        DiskColumn const* lastOffsets = nullptr;
        Pages lastOffsetPages;
        for (DiskColumn const& column : table.columns) {
          if (lastOffsets && holdsOffsets(column) && std::ranges::equal(offsetsOf(column), offsetsOf(*lastOffsets))) {
            pagesOfColumn_.push_back(lastOffsetPages);
            continue;
          }
          std::size_t const firstPage = pages_.size(), count = rows_[column.leaf].items(column.level);
          std::size_t const perPage = pageBytes / table.writer.elementSize(column.id);
          for (std::size_t first = 0; first < count; first += perPage)
            pages_.push_back({&column, first, static_cast<std::uint32_t>(std::min(perPage, count - first))});
          pagesOfColumn_.emplace_back(firstPage, pages_.size());
          if (holdsOffsets(column))
            std::tie(lastOffsets, lastOffsetPages) = std::pair(&column, pagesOfColumn_.back());
        }
        compressed_.resize(pages_.size());
      }

      std::size_t parts() const override { return pages_.size(); }

      void compress(std::size_t part) override {
        Page const& page = pages_[part];
        DiskColumn const& column = *page.column;
        auto const size = table_.writer.elementSize(column.id);
        void const* values = rows_[column.leaf].numbers<char>() + (holdsOffsets(column) ? 0 : page.first * size);
        std::vector<std::uint64_t> ends;
        if (holdsOffsets(column)) {
          auto const offsets = offsetsOf(column).subspan(page.first, page.count);
          ends.assign(offsets.begin(), offsets.end());
          values = ends.data();
        }
        explained([&] { compressed_[part] = table_.writer.compress(column.id, values, page.count); });
      }

      void write() override {
        std::vector<std::span<ntuple::PageWriter::Page const>> columns;
        columns.reserve(pagesOfColumn_.size());
        for (auto const& [first, end] : pagesOfColumn_)
          columns.emplace_back(compressed_.begin() + first, compressed_.begin() + end);
        file_.write([&] { table_.writer.writeCluster(columns, rows_.front().entries()); });
      }

    private:
      struct Page {
        DiskColumn const* column;
        std::size_t first;
        std::uint32_t count;
      };
      using Pages = std::pair<std::ptrdiff_t, std::ptrdiff_t>;

      bool holdsOffsets(DiskColumn const& column) const { return column.level < rows_[column.leaf].type().depth; }
      /// Where each list ends.
      std::span<Column::Offset const> offsetsOf(DiskColumn const& column) const {
        return {rows_[column.leaf].offsets(column.level) + 1, rows_[column.leaf].items(column.level)};
      }

      NewRootFile const& file_;
      Table& table_;
      Rows const& rows_;
      std::vector<Page> pages_;
      std::vector<ntuple::PageWriter::Page> compressed_;
      std::vector<Pages> pagesOfColumn_;
    };

    class NTupleWriter final : public FileWriter {
    public:
      NTupleWriter(std::string const& directory,
                   std::string const& name,
                   Leaves const& events,
                   Compression const& compression)
          : file_(directory, name, compression) {
        options_.SetCompression(file_.get().GetCompressionSettings());
        file_.write([&] { events_ = std::make_unique<Table>(file_.get(), "Events", events, options_); });
      }

      ~NTupleWriter() override {
        RootMessages const quiet;  // a file that is still open has been given up
        events_.reset();
      }

      std::unique_ptr<Cluster> prepare(Rows const& events) override {
        return std::make_unique<PageCluster>(file_, *events_, events);
      }

      void close(std::vector<SideTable> const& tables) override {
        file_.write([&] {
          events_->writer.close();
          for (SideTable const& side : tables)
            write(side);
        });
        file_.close();
      }

    private:
      void write(SideTable const& side) {
        Table table(file_.get(), side.name, side.leaves, options_);
        if (side.rows.front().entries() > 0)
          PageCluster(file_, table, side.rows).compressAndWrite();
        table.writer.close();
      }

      NewRootFile file_;
      ROOT::RNTupleWriteOptions options_;
      std::unique_ptr<Table> events_;
    };

    std::unique_ptr<FileWriter> createNTuple(std::string const& directory,
                                             std::string const& name,
                                             Leaves const& events,
                                             Compression const& compression) {
      return std::make_unique<NTupleWriter>(directory, name, events, compression);
    }

    constexpr OutputFormat format{&createNTuple};
    PluginRegistration const registration{fileWriterCategory, "ROOT", {&format, nullptr, ""}};
  }  // namespace

}  // namespace septum::internal
