#include "FWCore/RootIO/bin/BranchFiller.h"

#include <TBufferFile.h>
#include <TClass.h>
#include <TLeafB.h>
#include <TStreamerElement.h>
#include <TVirtualStreamerInfo.h>

#include <algorithm>
#include <cstring>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "FWCore/RootIO/bin/Refusal.h"

namespace septum::internal::merging {

  namespace {
    void setNumbers(char* place, std::size_t bytes, std::string_view type, double missing) {
      if (type == "Float_t" || type == "Float16_t" || type == "float")
        std::fill_n(reinterpret_cast<float*>(place), bytes / sizeof(float), static_cast<float>(missing));
      else if (type == "Double_t" || type == "Double32_t" || type == "double")
        std::fill_n(reinterpret_cast<double*>(place), bytes / sizeof(double), missing);
      else
        std::memset(place, 0, bytes);
    }

    /// A constructor may leave numbers unset, or give them values that look measured.
    void setMembers(char* object, TClass const& type, double missing) {
      using Info = TVirtualStreamerInfo;
      if (type.GetCollectionProxy() || &type == TObject::Class() || !type.GetStreamerInfo())
        return;
      for (auto* member : TRangeDynCast<TStreamerElement>(type.GetStreamerInfo()->GetElements())) {
        int const kind = member->GetType() % Info::kOffsetL;
        if (member->GetOffset() == Info::kMissing)
          continue;
        char* const place = object + member->GetOffset();
        if (member->GetType() == Info::kBase || member->GetType() == Info::kObject || member->GetType() == Info::kAny) {
          if (TClass const* const inner = member->GetClassPointer(); inner && !inner->InheritsFrom("TArray"))
            setMembers(place, *inner, missing);
        } else if (member->GetType() > 0 && member->GetType() < Info::kOffsetP && kind != Info::kCounter &&
                   kind != Info::kCharStar && kind != Info::kBits) {
          setNumbers(place, member->GetSize(), member->GetTypeNameBasic(), missing);
        }
      }
    }

    void fillOnce(TBranch& branch) {
      if (branch.Fill() < 0)
        throw Refusal("its branch '" + std::string(branch.GetName()) + "' cannot be filled");
    }

    void fillObjects(TBranch& branch, Long64_t entries, double missing) {
      TClass* const type = TClass::GetClass(branch.GetClassName());
      void* object = type ? type->New() : nullptr;
      if (!object)
        throw Refusal("it lacks the branch '" + std::string(branch.GetName()) + "', and no " + branch.GetClassName() +
                      " can be made to stand in");
      std::shared_ptr<void> const owner(object, [&](void* made) {
        branch.ResetAddress();
        type->Destructor(made);
      });
      // A TClonesArray needs the class of its elements, which only the branch knows.
      if (type->InheritsFrom("TClonesArray")) {
        branch.SetAddress(nullptr);
      } else {
        setMembers(static_cast<char*>(object), *type, missing);
        branch.SetAddress(&object);
      }
      for (Long64_t entry = 0; entry != entries; ++entry)
        fillOnce(branch);
    }

    /// Stands in for a string's leaf while it lives, to write a length of 0. For an empty string ROOT would write
    /// nothing at all, which other readers take for the next entry's string.
    class EmptyString {
    public:
      explicit EmptyString(TLeaf& leaf)
          : leaf_(leaf),
            leaves_(*leaf.GetBranch()->GetListOfLeaves()),
            position_(leaves_.IndexOf(&leaf)),
            length_(leaf.GetBranch(), "length", "B") {
        length_.SetAddress(nullptr);
        leaves_.AddAt(&length_, position_);
      }
      ~EmptyString() { leaves_.AddAt(&leaf_, position_); }

    private:
      TLeaf& leaf_;
      TObjArray& leaves_;
      int position_;
      TLeafB length_;
    };

    /// What one leaf is filled from, while this lives.
    class LeafFiller {
    public:
      LeafFiller(TLeaf& leaf, TTree& part, double missing) : leaf_(leaf), missing_(missing) {
        TLeaf* const counter = leaf.GetLeafCount();
        if (counter && counter->GetBranch() != leaf.GetBranch()) {
          if (counter->GetBranch()->IsA() != TBranch::Class())
            throw Refusal("it lacks the branch '" + std::string(leaf.GetName()) + "', whose length is in an object");
          counter_ = counter;
          partsCounter_ = findNamesake(part, *counter);
          if (partsCounter_ && partsCounter_->GetBranch()->GetEntries() == 0)
            partsCounter_ = nullptr;
        }
        reserve(1);
      }
      LeafFiller(LeafFiller const&) = delete;
      LeafFiller& operator=(LeafFiller const&) = delete;
      ~LeafFiller() {
        leaf_.SetAddress(nullptr);
        if (counter_)
          counter_->SetAddress(nullptr);
      }

      void prepare(Long64_t entry) {
        if (!counter_)
          return;
        if (partsCounter_) {
          if (partsCounter_->GetBranch()->GetEntry(entry) <= 0 || partsCounter_->GetValueLong64() < 0)
            throw Refusal("its branch '" + std::string(partsCounter_->GetName()) + "' cannot be read");
          rows_ = partsCounter_->GetValueLong64();
        }
        // The low bytes come first, so this serves for an integer of any size.
        if (counter_->GetValuePointer() != &rows_)
          counter_->SetAddress(&rows_);
        // Writing is the one way to raise the maximum of a leaf of any type. Arrays are cut off at it.
        if (rows_ > counter_->GetMaximum()) {
          TBufferFile discarded(TBuffer::kWrite);
          counter_->FillBasket(discarded);
        }
        if (rows_ > capacity_)
          reserve(2 * rows_);
      }

    private:
      void reserve(Long64_t rows) {
        capacity_ = rows;
        std::size_t const bytes = rows * leaf_.GetLenStatic() * leaf_.GetLenType();
        values_.resize(bytes / sizeof(double) + 1);
        setNumbers(reinterpret_cast<char*>(values_.data()), bytes, leaf_.GetTypeName(), missing_);
        leaf_.SetAddress(values_.data());
      }

      TLeaf& leaf_;
      double missing_;
      TLeaf *counter_ = nullptr, *partsCounter_ = nullptr;
      Long64_t rows_ = 0, capacity_ = 0;
      /// Of doubles, for their alignment.
      std::vector<double> values_;
    };
  }  // namespace

  void fillAbsentBranch(TBranch& branch, TTree& part, double missing) {
    if (branch.IsA() != TBranch::Class())
      return fillObjects(branch, part.GetEntries(), missing);
    std::deque<LeafFiller> leaves;
    std::deque<EmptyString> strings;
    for (auto* leaf : TRangeDynCast<TLeaf>(branch.GetListOfLeaves()))
      if (leaf->InheritsFrom("TLeafC"))
        strings.emplace_back(*leaf);
      else
        leaves.emplace_back(*leaf, part, missing);
    for (Long64_t entry = 0; entry != part.GetEntries(); ++entry) {
      for (LeafFiller& leaf : leaves)
        leaf.prepare(entry);
      fillOnce(branch);
    }
  }

  TLeaf* findNamesake(TTree& tree, TLeaf const& leaf) {
    for (auto* each : TRangeDynCast<TLeaf>(tree.GetListOfLeaves()))
      if (std::string_view(each->GetName()) == leaf.GetName() &&
          std::string_view(each->GetBranch()->GetName()) == leaf.GetBranch()->GetName())
        return each;
    return nullptr;
  }

}  // namespace septum::internal::merging
