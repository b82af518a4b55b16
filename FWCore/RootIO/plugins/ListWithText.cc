#include "FWCore/RootIO/plugins/ListWithText.h"

#include <TBranch.h>
#include <TLeafC.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "FWCore/RootIO/plugins/Basket.h"
#include "FWCore/RootIO/plugins/StreamedBytes.h"

namespace septum::internal {

  namespace {
    bool isTextLeaf(TObject const* leaf) { return leaf->IsA() == TLeafC::Class(); }

    /// Tries each string as absent and as present, and keeps what uses the entry up.
    class EntrySplitter {
    public:
      explicit EntrySplitter(TLeaf const& wanted)
          : leaves_(*wanted.GetBranch()->GetListOfLeaves()),
            wanted_(leaves_.IndexOf(&wanted)),
            parts_(leaves_.GetEntriesFast()) {}

      Bytes split(Bytes entry) {
        from(0, entry);
        requireSound(found_.has_value());
        return found_.value_or(Bytes{});
      }

    private:
      void from(int position, Bytes left) {
        if (position == std::ssize(parts_))
          return left.empty() ? accept(parts_[wanted_]) : void();
        auto const& leaf = *static_cast<TLeaf const*>(leaves_.UncheckedAt(position));
        if (!isTextLeaf(&leaf))
          return take(position, left, itemsOf(leaf) * leaf.GetLenStatic() * leaf.GetLenType());
        take(position, left, 0);
        // A string's size is one byte, unless that is 255.
        StreamedBytes text{left};
        if (auto const size = left.empty() ? 255 : text.take(1); size != 255 || text.left.size() >= 4) {
          auto const letters = size == 255 ? text.take(4) : size;
          take(position, text.left, letters);
        }
      }

      void take(int position, Bytes left, std::uint64_t size) {
        if (size > left.size())
          return;
        parts_[position] = left.first(size);
        from(position + 1, left.subspan(size));
      }

      std::uint64_t itemsOf(TLeaf const& leaf) const {
        auto const counter = leaf.GetLeafCount() ? parts_[leaves_.IndexOf(leaf.GetLeafCount())] : Bytes{};
        return leaf.GetLeafCount() ? std::min<std::uint64_t>(StreamedBytes{counter}.take(counter.size()), INT32_MAX)
                                   : 1;
      }

      void accept(Bytes part) {
        if (found_ && !std::ranges::equal(*found_, part))
          throw std::runtime_error(
              "a string of its leaf list is empty, and ROOT has not recorded which. Write each string to a branch of "
              "its own");
        found_ = part;
      }

      TObjArray const& leaves_;
      int wanted_;
      std::vector<Bytes> parts_;
      std::optional<Bytes> found_;
    };
  }  // namespace

  bool isListWithText(TBranch& branch) {
    bool hasText = false;
    for (auto const* const leaf : *branch.GetListOfLeaves())
      hasText |= isTextLeaf(leaf);
    return hasText && branch.GetNleaves() > 1;
  }

  bool canSplitEntries(TBranch& branch) {
    for (auto const* const object : *branch.GetListOfLeaves()) {
      auto const& leaf = *static_cast<TLeaf const*>(object);
      auto const* const counter = leaf.GetLeafCount();
      if (!isTextLeaf(object) && (!numberNamed(leaf.GetTypeName()) || (counter && counter->GetBranch() != &branch)))
        return false;
    }
    return true;
  }

  Bytes bytesOfLeaf(TLeaf const& leaf, Bytes entry) { return EntrySplitter(leaf).split(entry); }

}  // namespace septum::internal
