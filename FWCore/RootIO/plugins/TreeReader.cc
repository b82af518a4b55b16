#include <TBranchElement.h>
#include <TFile.h>
#include <TLeaf.h>
#include <TTree.h>
#include <TVirtualStreamerInfo.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <unordered_map>

#include "FWCore/RootIO/plugins/LeafReaders.h"

namespace septum::internal {

  namespace {
    using Kind = LeafLayout::Kind;

    /// For a string, and for vectors of numbers, strings or such vectors.
    std::optional<ColumnType> streamedType(std::string_view name) {
      unsigned depth = 0;
      for (bool isList = true; isList;) {
        isList = false;
        for (std::string_view const start : {"vector<", "ROOT::VecOps::RVec<", "set<", "list<", "deque<"})
          if (name.starts_with(start)) {
            name = name.substr(start.size(), name.size() - start.size() - 1);
            name = name.substr(0, name.find_last_not_of(' ') + 1);
            ++depth;
            isList = true;
          }
      }
      if (name == "string" || name == "TString")
        return textType(depth + 1);
      auto const element = numberNamed(name);
      return element && depth != 0 ? std::optional(ColumnType{*element, depth}) : std::nullopt;
    }

    /// Reads the dimensions in a title such as `x[n][3]`; what follows a type's letter is a range, as in `x/f[0,1]`.
    void addDimensions(LeafLayout& layout) {
      std::string_view title = layout.leaf->GetTitle();
      title = title.substr(0, title.find('/'));
      layout.isCounted = layout.leaf->GetLeafCount() != nullptr;
      std::size_t product = 1;
      for (auto start = title.find('['); start != std::string_view::npos; start = title.find('[', start + 1)) {
        std::size_t size = 0;
        std::from_chars(title.data() + start + 1, title.data() + title.size(), size);
        if (size != 0) {
          layout.fixedSizes.push_back(size);
          product *= size;
        }
      }
      if (std::size_t const length = std::max(layout.leaf->GetLenStatic(), 1); product != length)
        layout.fixedSizes.assign(length == 1 ? 0 : 1, length);
    }

    LeafLayout numbersIn(TLeaf& leaf, std::optional<Number> element, Kind kind) {
      LeafLayout layout{.leaf = &leaf, .kind = kind, .description = {leaf.GetTypeName()}};
      addDimensions(layout);
      if (element)
        layout.description.type = {*element, layout.isCounted + unsigned(layout.fixedSizes.size())};
      return layout;
    }

    bool isCollectionSize(TBranchElement const& branch) {
      return branch.GetType() == TBranchElement::kClonesNode || branch.GetType() == TBranchElement::kSTLNode;
    }

    LeafLayout layoutOfObject(TLeaf& leaf, TBranchElement& branch) {
      if (isCollectionSize(branch))
        return {.leaf = &leaf, .kind = Kind::Numbers, .description = {"Int_t", ColumnType{Number::Int32}}};
      std::string const type = leaf.GetTypeName();
      // Plain numbers and arrays of a fixed size come before the pointers.
      if (branch.GetID() >= 0 && branch.GetStreamerType() > 0 &&
          branch.GetStreamerType() < TVirtualStreamerInfo::kOffsetP)
        return numbersIn(leaf,
                         branch.GetStreamerType() == TVirtualStreamerInfo::kBits ? std::nullopt : numberNamed(type),
                         Kind::Numbers);
      bool const isWhole = branch.GetListOfBranches()->IsEmpty() && !leaf.GetLeafCount() && leaf.GetLenStatic() <= 1;
      return {
          .leaf = &leaf, .kind = Kind::Streamed, .description = {type, isWhole ? streamedType(type) : std::nullopt}};
    }

    LeafLayout layoutOf(TLeaf& leaf) {
      auto& branch = *leaf.GetBranch();
      if (auto* const object = dynamic_cast<TBranchElement*>(&branch))
        return layoutOfObject(leaf, *object);
      bool const isAlone = branch.GetNleaves() == 1;
      if (leaf.InheritsFrom("TLeafC"))
        return {.leaf = &leaf, .kind = isAlone ? Kind::Streamed : Kind::Other, .description = {"string", textType()}};
      std::string_view const type = leaf.GetTypeName();
      if (type == "Float16_t" || type == "Double32_t")
        return numbersIn(leaf, type == "Float16_t" ? Number::Float : Number::Double, Kind::Other);
      auto const* const counter = leaf.GetLeafCount();
      bool const isPlain = isAlone && (!counter || counter->GetBranch()->GetNleaves() == 1);
      return numbersIn(leaf, numberNamed(type), isPlain ? Kind::Numbers : Kind::Other);
    }

    /// The full name of a leaf's column, and a shorter one that ROOT takes too.
    std::pair<std::string, std::string> namesOf(TLeaf& leaf) {
      auto& branch = *leaf.GetBranch();
      auto const* const object = dynamic_cast<TBranchElement*>(&branch);
      // Brackets are dimensions, unless the leaves have none: `mass [GeV]`.
      bool const hasDimensions = object || std::string_view(branch.GetTitle()).find('[') != std::string_view::npos;
      auto const plain = [&](std::string name) { return hasDimensions ? name.substr(0, name.find('[')) : name; };
      auto const name = plain(branch.GetFullName().Data());
      if (branch.GetNleaves() > 1)
        return {name + (name.ends_with('.') ? "" : ".") + leaf.GetName(), leaf.GetName()};
      if (object && isCollectionSize(*object))
        return {name + '_', ""};
      return {name, plain(branch.GetName())};
    }

    class TreeReader final : public FileReader {
    public:
      TreeReader(std::shared_ptr<RootFile> file, std::string const& name)
          : file_(std::move(file)), name_(name), storage_{*file_} {
        RootMessages const messages;
        tree_ = file_->get().Get<TTree>(name.c_str());
        if (tree_ == nullptr)
          throw std::runtime_error(messages.explain("its tree '" + name + "' is missing or damaged"));
        if (dynamic_cast<TBranchElement*>(tree_->GetListOfBranches()->FindObject("EventAuxiliary")))
          throw std::runtime_error(
              "it is in one of CMSSW's own formats (AOD, MiniAOD, ...), which need CMSSW's classes and are not "
              "supported; convert it to NanoAOD or another flat tree");
        tree_->SetCacheSize(0);
        nameLeaves();
      }

      std::uint64_t entries() const override { return tree_->GetEntries(); }
      std::vector<std::string> columnNames() const override { return names_; }

      std::optional<ColumnDescription> describe(std::string const& column) const override {
        auto const leaf = leaves_.find(column);
        return leaf == leaves_.end() ? std::nullopt : std::optional(layout(*leaf->second).description);
      }

      std::unique_ptr<FileReader> openSibling(std::string const& name) override {
        return readSibling(file_, name_, name);
      }

      // If the tree records no clusters, ROOT makes up large ones, and a basket on a boundary is decoded twice.
      std::uint64_t groupBoundary(std::uint64_t entry) const override {
        auto clusters = tree_->GetClusterIterator(Long64_t(entry));
        return clusters.Next() == Long64_t(entry) ? entry : clusters.GetNextEntry();
      }

      std::uint64_t bytesOf(std::string const& column) const override {
        return leaves_.at(column)->GetBranch()->GetTotBytes();
      }

      std::unique_ptr<ColumnReader> openColumn(std::string const& column) override {
        auto const& own = layout(*leaves_.at(column));
        bool const hasCounter = own.kind == Kind::Numbers && own.isCounted;
        auto const* const counter = hasCounter ? &layout(*own.leaf->GetLeafCount()) : nullptr;
        auto const counterType = counter ? counter->description.type : std::nullopt;
        if (counter && (!counterType || counterType->depth != 0 || !isInteger(counterType->element)))
          throw std::runtime_error("its counter is not an integer");
        return readLeaf(storage_, own, counter);
      }

    private:
      void nameLeaves() {
        std::unordered_map<std::string, TLeaf*> shortNames;
        for (auto* const object : *tree_->GetListOfLeaves()) {
          auto* const leaf = dynamic_cast<TLeaf*>(object);
          auto [name, shortName] = namesOf(*leaf);
          if (!shortName.empty() && shortName != name)
            if (auto const [known, isNew] = shortNames.emplace(shortName, leaf); !isNew)
              known->second = nullptr;
          // A split object is listed by its members.
          bool const isSplit = !name.ends_with('_') && !leaf->GetBranch()->GetListOfBranches()->IsEmpty();
          auto const length = name.size();
          for (int count = 2; !isSplit && leaves_.contains(name); ++count)
            name = name.substr(0, length) + ';' + std::to_string(count);
          if (leaves_.emplace(name, leaf).second && !isSplit)
            names_.push_back(std::move(name));
        }
        std::erase_if(shortNames, [](auto const& known) { return known.second == nullptr; });
        leaves_.merge(shortNames);
      }

      LeafLayout const& layout(TLeaf& leaf) const {
        auto found = layouts_.find(&leaf);
        if (found == layouts_.end()) {
          std::scoped_lock const lock{file_->mutex};
          RootMessages const quiet;  // about classes without a dictionary, which are not needed
          found = layouts_.emplace(&leaf, layoutOf(leaf)).first;
        }
        return found->second;
      }

      std::shared_ptr<RootFile> file_;
      std::string name_;
      TreeStorage storage_;
      TTree* tree_ = nullptr;  // owned by the file
      std::vector<std::string> names_;
      std::unordered_map<std::string, TLeaf*> leaves_;
      mutable std::unordered_map<TLeaf const*, LeafLayout> layouts_;
    };
  }  // namespace

  std::unique_ptr<FileReader> readTree(std::shared_ptr<RootFile> file, std::string const& name) {
    return std::make_unique<TreeReader>(std::move(file), name);
  }

}  // namespace septum::internal
