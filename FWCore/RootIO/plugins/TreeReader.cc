#include <TBranchElement.h>
#include <TFile.h>
#include <TKey.h>
#include <TLeaf.h>
#include <TStreamerElement.h>
#include <TStreamerInfo.h>
#include <TTree.h>
#include <TVirtualStreamerInfo.h>

#include <algorithm>
#include <charconv>
#include <set>
#include <stdexcept>
#include <unordered_map>

#include "FWCore/RootIO/plugins/LeafReaders.h"
#include "FWCore/RootIO/plugins/ListWithText.h"
#include "FWCore/RootIO/plugins/TreeRecord.h"
#include "FWCore/Utilities/interface/FileClaim.h"

namespace septum::internal {

  namespace {
    using Kind = LeafLayout::Kind;

    /// Takes the lists off a type's name, and counts them.
    unsigned takeLists(std::string_view& name) {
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
      return depth;
    }

    std::optional<Number> packedNumberNamed(std::string_view name) {
      if (name == "Float16_t")
        return Number::Float;
      return name == "Double32_t" ? std::optional(Number::Double) : std::nullopt;
    }

    /// A range makes it a whole number of 32 bits. Otherwise it is a float, or an exponent and a short mantissa.
    std::size_t packedSizeOf(Number number, TStreamerElement const* member) {
      bool const hasRange = member && member->GetFactor() != 0, hasBits = member && int(member->GetXmin()) != 0;
      return hasRange || (number == Number::Double && !hasBits) ? 4 : 3;
    }

    /// For a string, and for vectors of numbers, strings or such vectors.
    void describeStreamed(LeafLayout& layout) {
      std::string_view name = layout.description.storedType;
      unsigned const depth = takeLists(name);
      auto const packed = packedNumberNamed(name);
      if (name == "string" || name == "TString")
        layout.description.type = textType(depth + 1);
      else if (auto const element = packed ? packed : numberNamed(name); element && depth != 0)
        layout.description.type = {*element, depth};
      if (packed)
        layout.packedSize = packedSizeOf(*packed, nullptr);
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

    LeafLayout numbersOfMember(TLeaf& leaf, TBranchElement& branch) {
      if (branch.GetStreamerType() == TVirtualStreamerInfo::kBits)
        return {.leaf = &leaf, .description = {"TObject's status bits"}};
      auto const packed = packedNumberNamed(leaf.GetTypeName());
      if (!packed)
        return numbersIn(leaf, numberNamed(leaf.GetTypeName()), Kind::Numbers);
      auto const* const info = branch.GetInfo();
      auto* const member = info ? info->GetElement(branch.GetID()) : nullptr;
      auto layout = numbersIn(leaf, member ? packed : std::nullopt, Kind::Numbers);
      layout.packing = member;
      layout.packedSize = packedSizeOf(*packed, member);
      return layout;
    }

    LeafLayout layoutOfObject(TLeaf& leaf, TBranchElement& branch) {
      if (isCollectionSize(branch))
        return {.leaf = &leaf, .kind = Kind::Numbers, .description = {"Int_t", ColumnType{Number::Int32}}};
      std::string const type = leaf.GetTypeName();
      // Plain numbers and arrays of a fixed size come before the pointers.
      if (branch.GetID() >= 0 && branch.GetStreamerType() > 0 &&
          branch.GetStreamerType() < TVirtualStreamerInfo::kOffsetP)
        return numbersOfMember(leaf, branch);
      LeafLayout layout{.leaf = &leaf, .kind = Kind::Streamed, .description = {type}};
      if (leaf.GetLeafCount())
        layout.description.storedType +=
            branch.GetType() > TBranchElement::kSTLNode ? " within a split collection" : "[]";
      else if (leaf.GetLenStatic() > 1)
        layout.description.storedType += "[]";
      else if (branch.GetListOfBranches()->IsEmpty())
        describeStreamed(layout);
      return layout;
    }

    /// ROOT does not split its vectors of physics, which have streamers of their own. Their components come last.
    struct PhysicsVector {
      std::vector<std::string> components;
      /// How many lists hold it.
      unsigned depth = 0;
    };

    /// Without components if the leaf holds something else.
    PhysicsVector physicsVectorIn(TLeaf& leaf) {
      using Info = TVirtualStreamerInfo;
      auto const* const object = dynamic_cast<TBranchElement*>(leaf.GetBranch());
      int const held = object && object->GetID() >= 0 ? object->GetStreamerType() : int{Info::kObject};
      if ((held != Info::kObject && held != Info::kSTL && held != Info::kStreamer) || leaf.GetLenStatic() > 1 ||
          !leaf.GetBranch()->GetListOfBranches()->IsEmpty())
        return {};
      std::string_view name = leaf.GetTypeName();
      unsigned const lists = takeLists(name), depth = lists + (leaf.GetLeafCount() != nullptr);
      if (lists != 0 && depth != lists)
        return {};
      if (name == "TLorentzVector")
        return {{"fP.fX", "fP.fY", "fP.fZ", "fE"}, depth};
      if (name == "TVector3")
        return {{"fX", "fY", "fZ"}, depth};
      return name == "TVector2" ? PhysicsVector{{"fX", "fY"}, depth} : PhysicsVector{};
    }

    std::string memberName(std::string const& object, std::string const& member) {
      return object + (object.ends_with('.') ? "" : ".") + member;
    }

    LeafLayout layoutOf(TLeaf& leaf) {
      auto& branch = *leaf.GetBranch();
      if (auto* const object = dynamic_cast<TBranchElement*>(&branch))
        return layoutOfObject(leaf, *object);
      bool const isAlone = branch.GetNleaves() == 1;
      bool const isWithText = isListWithText(branch);
      if (isWithText && !canSplitEntries(branch))
        return {.leaf = &leaf, .description = {std::string("part of the leaf list ") + branch.GetTitle()}};
      if (leaf.InheritsFrom("TLeafC"))
        return {.leaf = &leaf,
                .kind = isAlone ? Kind::Streamed : Kind::ListedWithText,
                .description = {"string", textType()}};
      if (isWithText)
        return numbersIn(leaf, numberNamed(leaf.GetTypeName()), Kind::ListedWithText);
      std::string_view const type = leaf.GetTypeName();
      if (auto const packed = packedNumberNamed(type))
        return numbersIn(leaf, packed, Kind::Other);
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
        return {memberName(name, leaf.GetName()), leaf.GetName()};
      if (object && isCollectionSize(*object))
        return {name + '_', ""};
      return {name, plain(branch.GetName())};
    }

    /// Unless a branch has been given a title, as NanoAOD's have, that is its list of leaves.
    ColumnNotes notesOf(TLeaf& leaf) {
      TBranch const& branch = *leaf.GetBranch();
      if (branch.IsA() != TBranch::Class() || branch.GetNleaves() != 1)
        return {};
      std::string const title = branch.GetTitle(), leafTitle = leaf.GetTitle();
      bool const isLeafList =
          title == leafTitle || (title.starts_with(leafTitle + '/') && title.find(' ') == title.npos);
      return {isLeafList ? "" : title, leaf.GetLeafCount() ? namesOf(*leaf.GetLeafCount()).first : ""};
    }

    /// `name` may have folders before it and a cycle after it.
    TKey const* keyOf(TFile& file, std::string const& name) {
      auto const start = name.rfind('/') + 1, end = std::min(name.find(';', start), name.size());
      TDirectory const* const directory = start == 0 ? &file : file.GetDirectory(name.substr(0, start).c_str());
      Short_t cycle = 9999;  // the latest
      std::from_chars(name.data() + std::min(end + 1, name.size()), name.data() + name.size(), cycle);
      return directory ? directory->GetKey(name.substr(start, end - start).c_str(), cycle) : nullptr;
    }

    class TreeReader final : public FileReader {
    public:
      TreeReader(std::shared_ptr<RootFile> file, std::string const& name)
          : file_(std::move(file)), name_(name), storage_(*file_) {
        RootMessages const messages;
        bool const hasChecksum = checkRecord();
        tree_ = file_->get().Get<TTree>(name.c_str());
        if (tree_ == nullptr)
          throw std::runtime_error(messages.explain("its tree '" + name + "' is missing or damaged"));
        if (dynamic_cast<TBranchElement*>(tree_->GetListOfBranches()->FindObject("EventAuxiliary")))
          throw std::runtime_error(
              "it is in one of CMSSW's own formats (AOD, MiniAOD, ...), which need CMSSW's classes and are not "
              "supported; convert it to NanoAOD or another flat tree");
        tree_->SetCacheSize(0);
        if (!hasChecksum || tree_->GetEntries() == 0)
          checkEntries();
        nameLeaves();
        claimOtherFiles();
      }

      std::uint64_t entries() const override { return tree_->GetEntries(); }

      std::vector<std::string> columnNames() const override {
        std::vector<std::string> names;
        for (auto const& name : names_) {
          auto const components = vectorIn(*leaves_.at(name)).components;
          if (components.empty())
            names.push_back(name);
          for (auto const& component : components)
            names.push_back(memberName(name, component));
        }
        return names;
      }

      std::optional<ColumnDescription> describe(std::string const& column) const override {
        auto const* const found = find(column);
        return found ? std::optional(found->description) : std::nullopt;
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
        return find(column)->leaf->GetBranch()->GetTotBytes();
      }

      std::unique_ptr<ColumnReader> openColumn(std::string const& column) override {
        auto const& own = *find(column);
        bool const hasCounter = own.kind == Kind::Numbers && own.isCounted;
        auto const* const counter = hasCounter ? &layout(*own.leaf->GetLeafCount()) : nullptr;
        auto const counterType = counter ? counter->description.type : std::nullopt;
        if (counter && (!counterType || counterType->depth != 0 || !isInteger(counterType->element)))
          throw std::runtime_error("its counter is not an integer");
        return readLeaf(storage_, own, counter);
      }

    private:
      bool checkRecord() const try {
        auto const* const key = keyOf(file_->get(), name_);
        return key && checkTreeRecord(*file_, *key);
      } catch (std::exception const& error) {
        throw damaged(error.what());
      }

      /// One branch that agrees is enough: others may have been added, and filled by themselves.
      void checkEntries() const {
        std::set<Long64_t> counts;
        for (auto* const object : *tree_->GetListOfLeaves()) {
          auto const* const leaf = dynamic_cast<TLeaf*>(object);
          if (!leaf || !leaf->GetBranch())
            throw damaged("a leaf has no branch");
          counts.insert(leaf->GetBranch()->GetEntries());
        }
        auto const stated = tree_->GetEntries(), most = counts.empty() ? 0 : *counts.rbegin();
        if (stated == 0 && most > 0)
          throw std::runtime_error("its tree '" + name_ + "' counts no entries, but its branches have " +
                                   std::to_string(most) + ". It is damaged, or its writer filled the branches one by " +
                                   "one and did not call TTree::SetEntries");
        if (stated < 0 || (!counts.empty() && !counts.contains(stated)))
          throw damaged("it counts " + std::to_string(stated) + " entries, and its branches " + std::to_string(most));
      }

      std::runtime_error damaged(std::string const& fault) const {
        return std::runtime_error("the header of its tree '" + name_ + "' is damaged: " + fault);
      }

      void claimOtherFiles() const {
        for (auto* const leaf : *tree_->GetListOfLeaves())
          if (auto const& branch = *static_cast<TLeaf*>(leaf)->GetBranch(); *branch.GetFileName() != '\0')
            claimInputs({storage_.otherPathOf(branch)});
      }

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

      LeafLayout const* find(std::string const& column) const {
        auto const leaf = leaves_.find(column);
        return leaf != leaves_.end() ? &layout(*leaf->second) : findComponent(column);
      }

      /// `p4.fP.fX` is also `p4.fX`, so that a table can hold it beside `p4.fE`.
      LeafLayout const* findComponent(std::string const& column) const {
        if (auto const known = components_.find(column); known != components_.end())
          return &known->second;
        for (auto dot = column.find('.'); dot != std::string::npos; dot = column.find('.', dot + 1)) {
          auto leaf = leaves_.find(column.substr(0, dot));
          if (leaf == leaves_.end())
            leaf = leaves_.find(column.substr(0, dot + 1));
          auto const [components, depth] = leaf != leaves_.end() ? vectorIn(*leaf->second) : PhysicsVector{};
          auto const member = column.substr(dot + 1);
          for (std::size_t i = 0; i != components.size(); ++i)
            if (components[i] == member || components[i] == "fP." + member)
              return &(components_[column] = {.leaf = leaf->second,
                                              .kind = Kind::Component,
                                              .isCounted = leaf->second->GetLeafCount() != nullptr,
                                              .description = {"Double_t", ColumnType{Number::Double, depth}},
                                              .bytesFromEnd = sizeof(double) * (components.size() - i)});
        }
        return nullptr;
      }

      PhysicsVector vectorIn(TLeaf& leaf) const {
        if (leaf.GetBranch()->IsA() == TBranch::Class())
          return {};
        std::scoped_lock const lock{file_->mutex};
        RootMessages const quiet;
        return physicsVectorIn(leaf);
      }

      LeafLayout const& layout(TLeaf& leaf) const {
        auto found = layouts_.find(&leaf);
        if (found == layouts_.end()) {
          std::scoped_lock const lock{file_->mutex};
          RootMessages const quiet;  // about classes without a dictionary, which are not needed
          found = layouts_.emplace(&leaf, layoutOf(leaf)).first;
          found->second.description.notes = notesOf(leaf);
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
      mutable std::unordered_map<std::string, LeafLayout> components_;
    };
  }  // namespace

  std::unique_ptr<FileReader> readTree(std::shared_ptr<RootFile> file, std::string const& name) {
    return std::make_unique<TreeReader>(std::move(file), name);
  }

}  // namespace septum::internal
