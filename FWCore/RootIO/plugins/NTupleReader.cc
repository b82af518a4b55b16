#include <TFile.h>

#include <ROOT/RNTuple.hxx>
#include <ROOT/RNTupleReader.hxx>
#include <algorithm>
#include <stdexcept>
#include <unordered_map>

#include "FWCore/RootIO/plugins/NTuplePages.h"

namespace septum::internal {

  namespace {
    /// The way from an entry down to the numbers of one column.
    struct FieldPath {
      struct Level {
        ROOT::DescriptorId_t field;
        std::uint64_t fixedSize;  // 0 if the field has bounds
      };

      std::vector<Level> levels;
      ROOT::DescriptorId_t leaf = ROOT::kInvalidDescriptorId;
      /// The leaf is the size of the lists of its own bounds.
      bool isCount = false;
      ColumnDescription description;
    };

    using Clusters = std::vector<ROOT::RClusterDescriptor const*>;

    class FieldReader final : public ColumnReader {
    public:
      FieldReader(NTupleStorage& storage, FieldPath const& path, Clusters const& clusters)
          : path_(path), clusters_(clusters), numbers_(storage, path.leaf, isText(path) ? 1 : 0) {
        for (auto const& level : path.levels)
          bounds_.emplace_back(storage, level.field, 0);
        if (path.isCount)
          bounds_.emplace_back(storage, path.leaf, 0);
      }

      static bool isText(FieldPath const& path) { return path.description.type && path.description.type->isText; }

      void read(std::uint64_t first, std::size_t count, Column& target) override try {
        for (auto const end = first + count; first != end;) {
          auto const later =
              std::ranges::upper_bound(clusters_, first, {}, &ROOT::RClusterDescriptor::GetFirstEntryIndex);
          auto const* const cluster = later == clusters_.begin() ? nullptr : later[-1];
          if (!cluster || first - cluster->GetFirstEntryIndex() >= cluster->GetNEntries())
            throw std::runtime_error("no cluster holds this entry");
          auto const start = cluster->GetFirstEntryIndex();
          ElementRange const range{first - start, std::min(end - start, cluster->GetNEntries())};
          readInCluster(*cluster, range, target);
          first = start + range.end;
        }
      } catch (ROOT::RException const& error) {
        throw std::runtime_error(causeOf(error));
      }

    private:
      void readInCluster(ROOT::RClusterDescriptor const& cluster, ElementRange range, Column& target) {
        for (unsigned level = 0; level != path_.levels.size(); ++level)
          if (auto const size = path_.levels[level].fixedSize) {
            target.addLists(level, range.end - range.begin, size);
            range = {range.begin * size, range.end * size};
          } else {
            range = bounds_[level].append(cluster, range, level, target);
          }
        if (!path_.isCount)
          return numbers_.append(cluster, range, target);
        lists_.clear();
        bounds_.back().append(cluster, range, 0, lists_);
        auto const count = lists_.entries();
        auto const* const offsets = lists_.offsets();
        auto const subtract = [&](auto* sizes) {
          std::transform(offsets + 1, offsets + 1 + count, offsets, sizes, std::minus{});
        };
        if (target.type().element == Number::UInt32)
          subtract(reinterpret_cast<std::uint32_t*>(target.addNumbers(count)));
        else
          subtract(reinterpret_cast<std::uint64_t*>(target.addNumbers(count)));
      }

      FieldPath const& path_;
      Clusters const& clusters_;
      std::vector<BoundPages> bounds_;
      NumberPages numbers_;
      Column lists_{{.depth = 1}};
    };

    class NTupleReader final : public FileReader {
    public:
      NTupleReader(std::shared_ptr<RootFile> file, std::string const& name)
          : file_(std::move(file)),
            name_(name),
            reader_(openReader(*file_, name)),
            storage_{*file_, reader_->GetDescriptor()} {
        for (auto const& cluster : descriptor().GetClusterIterable())
          if (cluster.GetNEntries() != 0)
            clusters_.push_back(&cluster);
        std::ranges::sort(clusters_, {}, &ROOT::RClusterDescriptor::GetFirstEntryIndex);
        for (auto const& field : descriptor().GetTopLevelFields())
          addField(field, field.GetFieldName(), {}, 0);
        // What has a projection, as each Muon_pt that was imported from a TTree, is listed under that name alone.
        std::vector<bool> isProjected(descriptor().GetNFields());
        for (auto const& [column, path] : paths_)
          if (auto const origin = descriptor().GetFieldDescriptor(path.leaf).GetProjectionSourceId();
              origin < isProjected.size() && !path.isCount)
            isProjected[origin] = true;
        std::erase_if(names_, [&](auto const& column) {
          return column.starts_with('_') && isProjected.at(paths_.at(column).leaf);
        });
      }

      std::uint64_t entries() const override { return descriptor().GetNEntries(); }
      std::vector<std::string> columnNames() const override { return names_; }

      std::optional<ColumnDescription> describe(std::string const& column) const override {
        auto const path = paths_.find(column);
        return path == paths_.end() ? std::nullopt : std::optional(path->second.description);
      }

      std::unique_ptr<FileReader> openSibling(std::string const& name) override {
        return readSibling(file_, name_, name);
      }

      std::uint64_t groupBoundary(std::uint64_t entry) const override {
        auto const next = std::ranges::lower_bound(clusters_, entry, {}, &ROOT::RClusterDescriptor::GetFirstEntryIndex);
        return next == clusters_.end() ? entries() : (*next)->GetFirstEntryIndex();
      }

      std::uint64_t bytesOf(std::string const& column) const override {
        auto const& path = paths_.at(column);
        return PageFinder(storage_, path.leaf, FieldReader::isText(path) ? 1 : 0).total() *
                   sizeOf(path.description.type.value_or(ColumnType{}).element) +
               entries() * path.levels.size() * sizeof(Column::Offset);
      }

      std::unique_ptr<ColumnReader> openColumn(std::string const& column) override {
        return std::make_unique<FieldReader>(storage_, paths_.at(column), clusters_);
      }

    private:
      ROOT::RNTupleDescriptor const& descriptor() const { return storage_.descriptor; }

      static std::unique_ptr<ROOT::RNTupleReader> openReader(RootFile& file, std::string const& name) {
        RootMessages const messages;
        std::unique_ptr<ROOT::RNTuple> const anchor{file.get().Get<ROOT::RNTuple>(name.c_str())};
        if (!anchor)
          throw std::runtime_error(messages.explain("its RNTuple '" + name + "' is missing or damaged"));
        ROOT::RNTupleReadOptions options;
        options.SetClusterCache(ROOT::RNTupleReadOptions::EClusterCache::kOff);
        return ROOT::RNTupleReader::Open(*anchor, options);
      }

      void addField(ROOT::RFieldDescriptor const& field, std::string const& name, FieldPath path, unsigned nesting) {
        constexpr unsigned deepest = 64;
        if (nesting == deepest)
          throw std::runtime_error("its fields are nested more than 64 deep, which is not supported");
        auto const& type = field.GetTypeName();
        auto const& children = field.GetLinkIds();
        if (field.GetStructure() == ROOT::ENTupleStructure::kRecord) {
          for (auto const& member : descriptor().GetFieldIterable(field)) {
            bool const isBaseClass = member.GetFieldName().starts_with(':');
            addField(member, isBaseClass ? name : name + '.' + member.GetFieldName(), path, nesting + 1);
          }
          return;
        }
        if (path.description.storedType.empty()) {
          path.description.storedType = type;
          path.description.notes.title = field.GetFieldDescription();
        }
        path.leaf = field.GetId();
        bool const isOptional = type.starts_with("std::optional<") || type.starts_with("std::unique_ptr<");
        bool const isCollection = field.GetStructure() == ROOT::ENTupleStructure::kCollection;
        bool const isSupported =
            field.GetStructure() != ROOT::ENTupleStructure::kVariant && (!isOptional || path.levels.empty());
        path.description.isOptional |= isOptional;
        if (isCollection || field.GetNRepetitions() != 0 || type == "std::string")
          path.levels.push_back({field.GetId(), field.GetNRepetitions()});
        // An enum or an atomic is a field with one child too.
        if (isSupported && children.size() == 1)
          return addField(descriptor().GetFieldDescriptor(children[0]), name, std::move(path), nesting + 1);
        path.isCount = type.starts_with("ROOT::RNTupleCardinality<");
        auto const element = path.isCount            ? (type.ends_with("32_t>") ? Number::UInt32 : Number::UInt64)
                             : type == "std::string" ? Number::Int8
                             : type.starts_with("std::bitset<") ? Number::Bool
                                                                : numberNamed(type);
        if (element && isSupported)
          path.description.type = {*element, unsigned(path.levels.size()) - path.description.isOptional,
                                   type == "std::string"};
        if (paths_.emplace(name, std::move(path)).second)
          names_.push_back(name);
      }

      std::shared_ptr<RootFile> file_;
      std::string name_;
      /// Only for its descriptor.
      std::unique_ptr<ROOT::RNTupleReader> reader_;
      mutable NTupleStorage storage_;
      Clusters clusters_;
      std::vector<std::string> names_;
      std::unordered_map<std::string, FieldPath> paths_;
    };
  }  // namespace

  std::unique_ptr<FileReader> readNTuple(std::shared_ptr<RootFile> file, std::string const& name) try {
    return std::make_unique<NTupleReader>(std::move(file), name);
  } catch (ROOT::RException const& error) {
    throw std::runtime_error(causeOf(error));
  }

}  // namespace septum::internal
