#include "FWCore/RootIO/bin/TreeJoin.h"

#include <TLeaf.h>
#include <TTreeCloner.h>
#include <TVirtualIndex.h>

#include <limits>

#include "FWCore/Columns/interface/TreeWriter.h"
#include "FWCore/RootIO/bin/BranchFiller.h"
#include "FWCore/RootIO/bin/Refusal.h"

namespace septum::internal::merging {

  namespace {
    auto branchesOf(auto& parent) { return TRangeDynCast<TBranch>(parent.GetListOfBranches()); }

    std::unique_ptr<TTree> readTree(TKey& key) {
      std::unique_ptr<TTree> tree(key.ReadObject<TTree>());
      if (!tree)
        throw Refusal("it cannot be read");
      return tree;
    }

    /// Branches with the same layout can share their baskets.
    std::string layoutOf(TBranch& branch) {
      std::string layout = branch.GetClassName();
      for (auto const* leaf : TRangeDynCast<TLeaf>(branch.GetListOfLeaves())) {
        std::string const type = leaf->GetTypeName();
        if (layout != type)
          layout += (layout.empty() ? "" : " ") + type;
        if (branch.GetNleaves() > 1)
          layout += ' ' + std::string(leaf->GetName());
        if (TLeaf const* const counter = leaf->GetLeafCount())
          layout += '[' + std::string(counter->GetName()) + ']';
        // That of a string is the longest so far.
        if (leaf->InheritsFrom("TLeafC"))
          layout += " string";
        else if (leaf->GetLenStatic() > 1)
          layout += '[' + std::to_string(leaf->GetLenStatic()) + ']';
        // Their range and precision are in the title.
        if (type == "Float16_t" || type == "Double32_t")
          layout += ' ' + std::string(leaf->GetTitle());
      }
      for (TBranch* member : branchesOf(branch))
        layout += " {" + std::string(member->GetName()) + ": " + layoutOf(*member) + '}';
      return layout;
    }

    void moveInto(TTree& tree, TBranch& branch, TTree& from) {
      branch.SetTree(&tree);
      for (TObject* leaf : *branch.GetListOfLeaves()) {
        from.GetListOfLeaves()->Remove(leaf);
        tree.GetListOfLeaves()->Add(leaf);
      }
      for (TBranch* member : branchesOf(branch))
        moveInto(tree, *member, from);
    }

    /// A branch that holds data, and has another number of entries; or null.
    TBranch* findUneven(TBranch& branch, Long64_t entries) {
      for (TBranch* member : branchesOf(branch))
        if (TBranch* const uneven = findUneven(*member, entries))
          return uneven;
      return branch.GetListOfBranches()->IsEmpty() && branch.GetEntries() != entries ? &branch : nullptr;
    }

    std::set<std::string> friendsOf(TTree const& tree) {
      std::set<std::string> names;
      if (TList const* const friends = tree.GetListOfFriends())
        for (TObject const* each : *friends) {
          // The title is the name of its file.
          if (*each->GetTitle() != '\0')
            throw Refusal("its friend '" + std::string(each->GetName()) + "' is in another file, which is not merged");
          names.insert(each->GetName());
        }
      return names;
    }

    /// Whether it is a NanoAOD skim's `has_NAME`, for one of these branches.
    bool tellsPresenceOf(TBranch& branch, std::set<std::string> const& names) {
      constexpr std::string_view prefix = "has_";
      std::string const own = branch.GetName(), name = own.starts_with(prefix) ? own.substr(prefix.size()) : "";
      return names.contains(name) && branch.GetTitle() == presenceTitle(name) && layoutOf(branch) == "Bool_t";
    }

    void fillWithTrue(TBranch& branch, Long64_t entries) {
      bool value = true, isFilled = true;
      branch.SetAddress(&value);
      for (Long64_t entry = 0; isFilled && entry != entries; ++entry)
        isFilled = branch.Fill() >= 0;
      branch.ResetAddress();
      if (!isFilled)
        throw Refusal("its branch '" + std::string(branch.GetName()) + "' cannot be filled");
    }

    std::string describeUneven(TBranch const& branch, Long64_t entries) {
      return "its branch '" + std::string(branch.GetName()) + "' has " + std::to_string(branch.GetEntries()) +
             " entries and the tree " + std::to_string(entries);
    }
  }  // namespace

  TreeJoin::TreeJoin(TDirectory& target, std::string path, Choices& choices)
      : target_(target), path_(std::move(path)), choices_(choices) {}

  void TreeJoin::survey(TKey& key) {
    auto part = readTree(key);
    entries_ += part->GetEntries();
    std::set<std::string> names, added;
    for (TBranch* branch : branchesOf(*part)) {
      std::string const name = branch->GetName(), layout = layoutOf(*branch);
      if (!names.insert(name).second)
        throw Refusal("it has two branches named '" + name + "'");
      if (TBranch const* uneven = findUneven(*branch, part->GetEntries()); uneven && findUneven(*branch, 0))
        throw Refusal(describeUneven(*uneven, part->GetEntries()) + ", so which belong together is not known. After " +
                      "booking a branch late, call its BackFill() once for each earlier entry");
      if (auto const [known, isNew] = layouts_.try_emplace(name, layout); isNew)
        added.insert(name);
      else if (known->second != layout)
        throw Refusal("its branch '" + name + "' is " + layout + ", and before that " + known->second);
    }
    surveyProperties(*part);
    if (joined_) {
      adopt(*part, added);
    } else {
      joined_ = part.release();
      joined_->Reset();
      joined_->SetDirectory(&target_);
    }
  }

  void TreeJoin::surveyProperties(TTree& part) {
    if (joined_ && part.GetWeight() != joined_->GetWeight())
      throw Refusal("its weight differs. Store weights in a branch");
    if (TVirtualIndex const* const index = part.GetTreeIndex())
      index_.emplace(index->GetMajorName(), index->GetMinorName());
    if (joined_ && friendsOf(part) != friendsOf(*joined_))
      throw Refusal("its friends differ");
    if (TList const* const aliases = part.GetListOfAliases(); aliases && joined_)
      for (TObject const* alias : *aliases) {
        if (char const* const known = joined_->GetAlias(alias->GetName()); !known)
          joined_->SetAlias(alias->GetName(), alias->GetTitle());
        else if (std::string_view(known) != alias->GetTitle())
          throw Refusal("its alias '" + std::string(alias->GetName()) + "' differs");
      }
    if (part.GetUserInfo()->IsEmpty())
      return;
    if (userInfo_)
      userInfo_->add(StoredObject(*part.GetUserInfo()));
    else
      userInfo_.emplace(StoredObject(*part.GetUserInfo()), path_ + "/UserInfo", choices_);
  }

  // Moving a branch, unlike booking its like, works for any class, with or without a dictionary.
  void TreeJoin::adopt(TTree& part, std::set<std::string> const& names) {
    if (names.empty())
      return;
    part.Reset();
    part.SetDirectory(&target_);
    for (int position = 0; position != part.GetListOfBranches()->GetSize(); ++position)
      if (auto* const branch = static_cast<TBranch*>(part.GetListOfBranches()->At(position));
          branch && names.contains(branch->GetName())) {
        joined_->GetListOfBranches()->Add(part.GetListOfBranches()->RemoveAt(position));
        moveInto(*joined_, *branch, part);
      }
    part.GetListOfBranches()->Compress();
    part.GetListOfLeaves()->Compress();
    for (auto* leaf : TRangeDynCast<TLeaf>(joined_->GetListOfLeaves()))
      if (TLeaf const* const counter = leaf->GetLeafCount(); counter && counter->GetBranch()->GetTree() != joined_) {
        TLeaf* const own = findNamesake(*joined_, *counter);
        if (!own)
          throw Refusal("the leaf that counts its branch '" + std::string(leaf->GetName()) + "' has another name");
        own->SetRange();
        leaf->SetLeafCount(own);
      }
  }

  void TreeJoin::append(TKey& key) {
    auto const part = readTree(key);
    if (part->GetEntries() == 0)
      return;
    Long64_t const entries = joined_->GetEntries() + part->GetEntries();
    TTreeCloner cloner(part.get(), joined_, "", TTreeCloner::kNoWarnings | TTreeCloner::kIgnoreMissingTopLevel);
    if (!cloner.IsValid())
      throw Refusal(cloner.GetWarning());
    joined_->SetEntries(entries);
    if (!cloner.Exec())
      throw Refusal("its baskets cannot be copied");
    // NanoAOD's Runs holds sums, to which a part without one adds nothing.
    double const missing = path_ == "Runs" ? 0 : std::numeric_limits<double>::quiet_NaN();
    std::set<std::string> present;
    for (TBranch* branch : branchesOf(*part))
      if (findUneven(*branch, 0))
        present.insert(branch->GetName());
    for (TBranch* branch : branchesOf(*joined_))
      if (!present.contains(branch->GetName())) {
        if (tellsPresenceOf(*branch, present)) {
          fillWithTrue(*branch, part->GetEntries());
        } else {
          fillAbsentBranch(*branch, *part, missing);
          filled_.insert(branch->GetName());
        }
        branch->FlushBaskets();
      }
  }

  void TreeJoin::write(std::string const& name) {
    if (userInfo_) {
      joined_->GetUserInfo()->Delete();
      for (TObject const* member : *userInfo_->finish().as<TList>())
        joined_->GetUserInfo()->Add(member->Clone());
    }
    joined_->FlushBaskets(false);
    if (index_ && entries_ != 0 && joined_->BuildIndex(index_->first.c_str(), index_->second.c_str()) <= 0)
      throw Refusal("its index cannot be built anew");
    if (target_.WriteTObject(joined_, name.c_str()) <= 0)
      throw Refusal("it cannot be written");
  }

  void TreeJoin::check(TKey& key) const {
    auto const written = readTree(key);
    if (written->GetEntries() != entries_ || std::cmp_not_equal(written->GetNbranches(), layouts_.size()))
      throw Refusal("it would have " + std::to_string(written->GetEntries()) + " entries in " +
                    std::to_string(written->GetNbranches()) + " branches, where the parts have " +
                    std::to_string(entries_) + " in " + std::to_string(layouts_.size()));
    for (TBranch* branch : branchesOf(*written))
      if (TBranch const* const uneven = findUneven(*branch, entries_))
        throw Refusal("once joined, " + describeUneven(*uneven, entries_));
    if (userInfo_)
      userInfo_->check(StoredObject(*written->GetUserInfo()));
  }

}  // namespace septum::internal::merging
