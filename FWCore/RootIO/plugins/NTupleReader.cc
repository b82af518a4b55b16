#include <TFile.h>

#include <ROOT/RNTuple.hxx>
#include <ROOT/RNTupleReader.hxx>
#include <algorithm>
#include <stdexcept>

#include "FWCore/RootIO/plugins/Readers.h"

namespace septum::internal {

  namespace {
    using Size = ROOT::RNTupleCardinality<std::uint64_t>;

    /// ROOT adds a long list of its own functions to the cause.
    std::runtime_error withoutTrace(ROOT::RException const& error) {
      std::string const report = error.what();
      return std::runtime_error(report.substr(0, report.find("\nAt:")));
    }

    std::optional<Number> numberIn(ROOT::RFieldDescriptor const& field) {
      auto const& type = field.GetTypeName();
      if (type.starts_with("ROOT::RNTupleCardinality<")) {
        return type.ends_with("32_t>") ? Number::UInt32 : Number::UInt64;
      }
      return numberNamed(type);
    }

    /// Reads runs of a field's values, within one cluster.
    template <class T>
    class Bulk {
    public:
      Bulk(ROOT::RNTupleReader& reader, ROOT::DescriptorId_t field)
          : view_(reader.GetView<T>(field)), values_(view_.CreateBulk()) {}

      void read(ROOT::RNTupleLocalIndex first, std::size_t count, void* target) {
        if (count != 0) {
          values_.AdoptBuffer(target, count);
          values_.ReadBulk(first, nullptr, count);
        }
      }

    private:
      ROOT::RNTupleView<T> view_;
      ROOT::RFieldBase::RBulkValues values_;
    };

    struct Cluster {
      std::uint64_t end;
      std::uint64_t begin;
      ROOT::DescriptorId_t id;
    };

    class FieldReader final : public ColumnReader {
    public:
      FieldReader(ROOT::RNTupleReader& reader,
                  ROOT::RFieldDescriptor const& field,
                  std::vector<Cluster> const& clusters)
          : clusters_(clusters),
            numbers_(reader, field.GetLinkIds().empty() ? field.GetId() : field.GetLinkIds().front()),
            fixedSize_(std::max<std::size_t>(field.GetNRepetitions(), 1)) {
        if (field.GetStructure() == ROOT::ENTupleStructure::kCollection) {
          lists_.emplace(reader.GetCollectionView(field.GetId()));
          sizes_.emplace(reader, field.GetId());
        }
      }

      std::uint64_t readBlock(std::uint64_t entry, Column& block) override try {
        RootMessages const messages;
        auto const cluster = std::ranges::upper_bound(clusters_, entry, {}, &Cluster::end);
        if (cluster == clusters_.end() || entry < cluster->begin) {
          throw std::runtime_error("no cluster holds this entry");
        }
        // Whole clusters would take twice the time and ten times the memory.
        auto const entries = std::min<std::size_t>(entriesPerChunk, cluster->end - entry);
        ROOT::RNTupleLocalIndex const firstEntry{cluster->id, entry - cluster->begin};
        auto firstNumber = firstEntry * fixedSize_;
        std::vector<Size> sizes(block.type().isList ? entries : 0, Size{fixedSize_});
        if (lists_ && sizes_) {
          firstNumber = *lists_->GetCollectionRange(firstEntry).begin();
          sizes_->read(firstEntry, entries, sizes.data());
        }
        auto numbers = block.type().isList ? 0 : entries;
        for (auto const size : sizes) {
          block.addList(size);
          numbers += size;
        }
        numbers_.read(firstNumber, numbers, block.addNumbers(numbers));
        return entry;
      } catch (ROOT::RException const& error) {
        throw withoutTrace(error);
      }

    private:
      std::vector<Cluster> const& clusters_;
      Bulk<void> numbers_;
      std::size_t fixedSize_;  // numbers in an entry, unless the field is a collection
      std::optional<ROOT::RNTupleCollectionView> lists_;
      std::optional<Bulk<Size>> sizes_;
    };

    class NTupleReader final : public FileReader {
    public:
      NTupleReader(std::unique_ptr<RootFile> file, std::string const& name) : file_(std::move(file)) {
        RootMessages const messages;
        std::unique_ptr<ROOT::RNTuple> const anchor{file_->get().Get<ROOT::RNTuple>(name.c_str())};
        if (!anchor) {
          throw std::runtime_error(messages.explain("its RNTuple '" + name + "' is damaged"));
        }
        ROOT::RNTupleReadOptions options;
        options.SetClusterCache(ROOT::RNTupleReadOptions::EClusterCache::kOff);
        reader_ = ROOT::RNTupleReader::Open(*anchor, options);
        descriptor_ = &reader_->GetDescriptor();
        for (auto const& cluster : descriptor_->GetClusterIterable()) {
          auto const begin = cluster.GetFirstEntryIndex();
          if (cluster.GetNEntries() != 0) {
            clusters_.push_back({.end = begin + cluster.GetNEntries(), .begin = begin, .id = cluster.GetId()});
          }
        }
        std::ranges::sort(clusters_, {}, &Cluster::end);
      }

      std::uint64_t entries() const override { return reader_->GetNEntries(); }

      std::vector<std::string> columnNames() const override {
        std::vector<std::string> names;
        for (auto const& field : descriptor_->GetTopLevelFields()) {
          names.push_back(field.GetFieldName());
        }
        return names;
      }

      std::optional<ColumnDescription> describe(std::string const& column) const override {
        auto const* const field = findField(column);
        if (field == nullptr) {
          return std::nullopt;
        }
        auto const& type = field->GetTypeName();
        ColumnDescription description{type.empty() ? "untyped record or collection" : type, std::nullopt};
        auto const& children = field->GetLinkIds();
        // An optional is stored as a collection too, but a list of at most one number is not what it means.
        bool const isList =
            (field->GetStructure() == ROOT::ENTupleStructure::kCollection || field->GetNRepetitions() != 0) &&
            children.size() == 1 && !type.starts_with("std::optional") && !type.starts_with("std::unique_ptr");
        if (auto const element = numberIn(isList ? descriptor_->GetFieldDescriptor(children.front()) : *field)) {
          description.type = {*element, isList};
        }
        return description;
      }

      std::unique_ptr<ColumnReader> openColumn(std::string const& column) override {
        return std::make_unique<FieldReader>(*reader_, *findField(column), clusters_);
      }

    private:
      ROOT::RFieldDescriptor const* findField(std::string const& name) const {
        // ROOT takes a dot as the way into a subfield, whose values are not one for each entry.
        auto const id =
            name.find('.') == std::string::npos ? descriptor_->FindFieldId(name) : ROOT::kInvalidDescriptorId;
        return id == ROOT::kInvalidDescriptorId ? nullptr : &descriptor_->GetFieldDescriptor(id);
      }

      std::unique_ptr<RootFile> file_;
      std::unique_ptr<ROOT::RNTupleReader> reader_;
      ROOT::RNTupleDescriptor const* descriptor_ = nullptr;
      std::vector<Cluster> clusters_;
    };
  }  // namespace

  std::unique_ptr<FileReader> readNTuple(std::unique_ptr<RootFile> file, std::string const& name) try {
    return std::make_unique<NTupleReader>(std::move(file), name);
  } catch (ROOT::RException const& error) {
    throw withoutTrace(error);
  }

}  // namespace septum::internal
