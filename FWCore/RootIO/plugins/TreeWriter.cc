#include <TFile.h>
#include <TLeafI.h>
#include <TTree.h>

#include <algorithm>
#include <deque>
#include <functional>

#include "FWCore/Columns/interface/TreeWriter.h"
#include "FWCore/PluginManager/interface/detail/Registry.h"
#include "FWCore/RootIO/plugins/NewRootFile.h"
#include "FWCore/RootIO/plugins/WholeBaskets.h"

namespace septum::internal {

  namespace {
    constexpr std::size_t basketBytes = 1 << 20;

    std::string leafListOf(Branch const& branch) {
      constexpr std::string_view letters = "OBbSsIiLlFD";  // in the order of Number
      std::string list = branch.name;
      if (!branch.counter.empty())
        list += '[' + branch.counter + ']';
      if (branch.arrayLength != 0)
        list += '[' + std::to_string(branch.arrayLength) + ']';
      return list + '/' + letters[static_cast<std::size_t>(branch.type)];
    }

    std::size_t bytesInRow(Branch const& branch) {
      return sizeOf(branch.type) * std::max<std::size_t>(branch.arrayLength, 1);
    }

    struct Tree {
      Tree(TFile& file, std::string const& name, Branches described)
          : branches(std::move(described)), tree(std::make_unique<TTree>(name.c_str(), name.c_str(), 0, &file)) {
        tree->SetAutoFlush(0);
        for (Branch const& branch : branches) {
          TBranch* const booked =
              tree->Branch(branch.name.c_str(), static_cast<void*>(nullptr), leafListOf(branch).c_str());
          if (!booked)
            throw std::runtime_error("ROOT does not accept the branch '" + leafListOf(branch) + "'");
          if (!branch.title.empty())
            booked->SetTitle(branch.title.c_str());
          baskets.emplace_back(*booked, sizeOf(branch.type), bytesInRow(branch));
        }
      }

      /// Readers make room for as many elements as the counter's leaf says.
      void raiseMaximum(std::size_t counter, int count) const {
        auto& leaf = dynamic_cast<TLeafI&>(*tree->GetListOfLeaves()->At(int(counter)));
        leaf.SetMaximum(std::max(leaf.GetMaximum(), count));
      }

      Branches const branches;
      std::unique_ptr<TTree> const tree;
      /// One for each branch.
      std::deque<WholeBaskets> baskets;
    };

    class BasketCluster final : public Cluster {
    public:
      BasketCluster(NewRootFile const& file, Tree& tree, Rows const& rows) : file_(file), tree_(tree), rows_(rows) {
        for (std::size_t branch = 0; branch != tree.branches.size(); ++branch)
          for (std::size_t first = 0; first != rows.front().entries(); first = parts_.back().end)
            parts_.push_back({branch, first, endOfBasket(tree.branches[branch], first)});
      }

      std::size_t parts() const override { return parts_.size(); }

      void compress(std::size_t index) override {
        Part& part = parts_[index];
        Branch const& branch = tree_.branches[part.branch];
        Column const& column = rows_[branch.leaf];
        WholeBaskets const& baskets = tree_.baskets[part.branch];
        auto const bounds = [&] { return std::span(column.offsets() + part.first, part.end - part.first + 1); };
        if (branch.isCounter) {
          std::vector<Column::Offset> counts(part.end - part.first);
          std::ranges::transform(bounds().subspan(1), bounds(), counts.begin(), std::minus{});
          part.highestCount = static_cast<int>(std::ranges::max(counts));
          part.basket = baskets.seal(std::as_bytes(std::span(counts)), {});
          return;
        }
        std::size_t first = part.first, end = part.end;
        for (unsigned level = 0; level != column.type().depth; ++level)
          std::tie(first, end) = std::pair(column.offsets(level)[first], column.offsets(level)[end]);
        std::size_t const size = sizeOf(branch.type);
        part.basket = baskets.seal({column.numbers<std::byte>() + first * size, (end - first) * size},
                                   branch.counter.empty() ? std::span<Column::Offset const>() : bounds());
      }

      void write() override {
        file_.write([this] {
          for (Part& part : parts_) {
            tree_.baskets[part.branch].append(part.basket);
            if (part.highestCount > 0)
              tree_.raiseMaximum(part.branch, part.highestCount);
          }
          tree_.tree->SetEntries(tree_.tree->GetEntries() + Long64_t(rows_.front().entries()));
          // Nothing is left to flush, but this records the cluster, by which readers divide their work.
          tree_.tree->FlushBaskets(true);
        });
      }

    private:
      struct Part {
        std::size_t branch, first, end;
        SealedBasket basket = {};
        int highestCount = 0;
      };

      std::size_t endOfBasket(Branch const& branch, std::size_t first) const {
        std::size_t const rows = std::max<std::size_t>(basketBytes / bytesInRow(branch), 1);
        std::size_t const end = std::min(first + rows, rows_.front().entries());
        if (branch.counter.empty())
          return end;
        auto const* const bounds = rows_[branch.leaf].offsets();
        return std::lower_bound(bounds + first + 1, bounds + end, bounds[first] + rows) - bounds;
      }

      NewRootFile const& file_;
      Tree& tree_;
      Rows const& rows_;
      std::vector<Part> parts_;
    };

    class RootTreeWriter final : public TreeWriter {
    public:
      RootTreeWriter(std::string const& directory,
                     std::string const& name,
                     Branches const& events,
                     Compression const& compression)
          : file_(directory, name, compression) {
        file_.write([&] { events_ = std::make_unique<Tree>(file_.get(), "Events", events); });
      }

      std::unique_ptr<Cluster> prepare(Rows const& events) override {
        return std::make_unique<BasketCluster>(file_, *events_, events);
      }

      void close(std::vector<SideTree> const& trees, bool isIncomplete) override {
        file_.write([&] {
          file_.get().WriteTObject(events_->tree.get());
          events_.reset();
          for (SideTree const& side : trees)
            write(side);
          if (TNamed const mark(incompleteMarkName, "A signal cut the job short"); isIncomplete)
            file_.get().WriteTObject(&mark);
        });
        file_.close();
      }

    private:
      void write(SideTree const& side) {
        Tree tree(file_.get(), side.name, side.branches);
        if (side.rows.front().entries() > 0)
          BasketCluster(file_, tree, side.rows).compressAndWrite();
        file_.get().WriteTObject(tree.tree.get());
      }

      NewRootFile file_;
      std::unique_ptr<Tree> events_;
    };

    std::unique_ptr<TreeWriter> createTrees(std::string const& directory,
                                            std::string const& name,
                                            Branches const& events,
                                            Compression const& compression) {
      return std::make_unique<RootTreeWriter>(directory, name, events, compression);
    }

    constexpr TreeFormat treeFormat{&createTrees};
    PluginRegistration const treeRegistration{treeWriterCategory, "ROOT", {&treeFormat, nullptr, ""}};
  }  // namespace

}  // namespace septum::internal
