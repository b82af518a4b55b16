#include <TBasket.h>
#include <TBranch.h>
#include <TBuffer.h>
#include <TFile.h>
#include <TLeaf.h>
#include <TTree.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "FWCore/RootIO/plugins/Readers.h"

namespace septum::internal {

  namespace {
    using Bytes = std::span<std::byte const>;

    /// Before the numbers of each entry of a vector branch: its length in bytes (4), version (2) and size (4).
    constexpr std::size_t vectorHeaderSize = 10;

    template <class Word>
    void swapEach(std::byte* bytes, std::size_t count, Word (*swap)(Word)) {
      for (std::size_t i = 0; i != count; ++i) {
        Word word;
        std::memcpy(&word, bytes + i * sizeof(Word), sizeof(Word));
        word = swap(word);
        std::memcpy(bytes + i * sizeof(Word), &word, sizeof(Word));
      }
    }

    void addBigEndian(Bytes numbers, Column& column) {
      auto const size = sizeOf(column.type().element);
      auto const count = numbers.size() / size;
      auto* const bytes = column.addNumbers(count);
      std::copy(numbers.begin(), numbers.end(), bytes);
      if (size == 2) {
        swapEach(bytes, count, +[](std::uint16_t word) { return __builtin_bswap16(word); });
      } else if (size == 4) {
        swapEach(bytes, count, +[](std::uint32_t word) { return __builtin_bswap32(word); });
      } else if (size == 8) {
        swapEach(bytes, count, +[](std::uint64_t word) { return __builtin_bswap64(word); });
      }
    }

    void require(bool condition) {
      if (!condition) {
        throw std::runtime_error("the contents of a basket do not agree with its header");
      }
    }

    bool holdsObjects(TBranch const& branch) { return *branch.GetClassName() != '\0'; }

    ColumnDescription describeVector(TBranch& branch) {
      std::string const type = branch.GetClassName();
      for (std::string_view const start : {"vector<", "ROOT::VecOps::RVec<"}) {
        if (type.starts_with(start) && branch.GetListOfBranches()->IsEmpty()) {
          if (auto const element = numberNamed(type.substr(start.size(), type.size() - start.size() - 1))) {
            return {type, ColumnType{*element, true}};
          }
        }
      }
      return {type, std::nullopt};
    }

    TLeaf const& firstLeaf(TBranch& branch) { return dynamic_cast<TLeaf const&>(*branch.GetListOfLeaves()->At(0)); }

    /// The branch of `n`, for an array `x[n]`.
    TBranch* counterOf(TBranch& branch) {
      auto const* const leaf = holdsObjects(branch) ? nullptr : firstLeaf(branch).GetLeafCount();
      return leaf != nullptr ? leaf->GetBranch() : nullptr;
    }

    /// None unless the counter has a branch to itself.
    std::optional<Number> counterType(TBranch& counter) {
      bool const isPlain = !holdsObjects(counter) && counter.GetNleaves() == 1 && counterOf(counter) == nullptr;
      return isPlain ? numberNamed(firstLeaf(counter).GetTypeName()) : std::nullopt;
    }

    ColumnDescription describeLeaves(TBranch& branch) {
      auto* const counter = branch.GetNleaves() == 1 ? counterOf(branch) : nullptr;
      if (branch.GetNleaves() != 1 || (counter != nullptr && !counterType(*counter))) {
        return {"part of a leaf list (" + std::string(branch.GetTitle()) + ")", std::nullopt};
      }
      auto const& leaf = firstLeaf(branch);
      if (leaf.InheritsFrom("TLeafC")) {
        return {"string", std::nullopt};
      }
      std::string const title = leaf.GetTitle();
      auto const shape = title.substr(std::min(title.find('['), title.size()));
      auto const element = numberNamed(leaf.GetTypeName());
      ColumnDescription description{leaf.GetTypeName() + shape, std::nullopt};
      if (element && std::count(shape.begin(), shape.end(), '[') <= 1) {
        description.type = {*element, !shape.empty() || counter != nullptr || leaf.GetLenStatic() != 1};
      }
      return description;
    }

    /// Decodes whole baskets, also those of the vector branches that ROOT's bulk interface refuses.
    class BranchReader final : public ColumnReader {
    public:
      explicit BranchReader(TBranch& branch) : branch_(branch) {
        if (auto* const counter = counterOf(branch)) {
          counter_ = std::make_unique<BranchReader>(*counter);
          counts_ = Column{{.element = counterType(*counter).value_or(Number::Int32)}};
        }
      }

      std::uint64_t readBlock(std::uint64_t entry, Column& block) override {
        auto const* const starts = branch_.GetBasketEntry();
        auto const index =
            std::upper_bound(starts, starts + branch_.GetWriteBasket() + 1, Long64_t(entry)) - starts - 1;
        require(index >= 0);
        RootMessages const messages;
        auto* const basket = branch_.GetBasket(static_cast<Int_t>(index));
        if (basket == nullptr || basket->GetBufferRef() == nullptr || messages.hasError()) {
          throw std::runtime_error(messages.explain("a basket is missing or damaged"));
        }
        require(basket->GetNevBuf() > 0 && 0 <= basket->GetKeylen() && basket->GetKeylen() <= basket->GetLast() &&
                basket->GetLast() <= basket->GetBufferRef()->BufferSize());
        auto const* const buffer = reinterpret_cast<std::byte const*>(basket->GetBufferRef()->Buffer());
        Bytes const bytes{buffer + basket->GetKeylen(), buffer + basket->GetLast()};
        if (holdsObjects(branch_)) {
          decodeVectors(bytes, basket->GetNevBuf(), block);
        } else {
          decodeLeaves(bytes, starts[index], basket->GetNevBuf(), block);
        }
        return starts[index];
      }

    private:
      static void decodeVectors(Bytes bytes, std::size_t entries, Column& block) {
        auto const size = sizeOf(block.type().element);
        for (std::size_t i = 0; i != entries; ++i) {
          require(bytes.size() >= vectorHeaderSize);
          std::uint32_t count = 0;
          std::memcpy(&count, bytes.data() + vectorHeaderSize - sizeof count, sizeof count);
          count = __builtin_bswap32(count);
          bytes = bytes.subspan(vectorHeaderSize);
          require(bytes.size() >= count * size);
          addBigEndian(bytes.first(count * size), block);
          block.addList(count);
          bytes = bytes.subspan(count * size);
        }
        require(bytes.empty());
      }

      void decodeLeaves(Bytes bytes, std::uint64_t first, std::size_t entries, Column& block) {
        std::size_t numbers = entries;
        if (block.type().isList) {
          // Not the basket's own offsets: NanoAOD stores none, and ROOT then makes up wrong ones for a direct reader.
          std::size_t const fixedSize = firstLeaf(branch_).GetLenStatic();
          numbers = 0;
          for (std::size_t i = 0; i != entries; ++i) {
            auto const size = counter_ ? countAt(first + i) : fixedSize;
            require(size <= bytes.size());
            block.addList(size);
            numbers += size;
          }
        }
        require(numbers * sizeOf(block.type().element) == bytes.size());
        addBigEndian(bytes, block);
      }

      std::size_t countAt(std::uint64_t entry) {
        if (entry >= countsEnd_) {
          counts_.clear();
          countsStart_ = counter_->readBlock(entry, counts_);
          countsEnd_ = countsStart_ + counts_.entries();
        }
        require(countsStart_ <= entry && entry < countsEnd_);
        return visit(counts_.type().element,
                     [&]<class T>(T) { return static_cast<std::size_t>(counts_.value<T>(entry - countsStart_)); });
      }

      TBranch& branch_;
      std::unique_ptr<BranchReader> counter_;
      Column counts_{ColumnType{}};
      std::uint64_t countsStart_ = 0;
      std::uint64_t countsEnd_ = 0;
    };

    class TreeReader final : public FileReader {
    public:
      TreeReader(std::unique_ptr<RootFile> file, std::string const& name) : file_(std::move(file)) {
        RootMessages const messages;
        tree_ = file_->get().Get<TTree>(name.c_str());
        if (tree_ == nullptr) {
          throw std::runtime_error(messages.explain("its tree '" + name + "' is damaged"));
        }
        if (auto const* const auxiliary = findBranch("EventAuxiliary"); auxiliary && holdsObjects(*auxiliary)) {
          throw std::runtime_error(
              "it is in one of CMSSW's own formats (AOD, MiniAOD, ...), which need CMSSW's classes and are not "
              "supported; convert it to NanoAOD or another flat tree");
        }
        tree_->SetCacheSize(0);
      }

      std::uint64_t entries() const override { return tree_->GetEntries(); }

      std::vector<std::string> columnNames() const override {
        std::vector<std::string> names;
        for (auto const* branch : *tree_->GetListOfBranches()) {
          names.emplace_back(branch->GetName());
        }
        return names;
      }

      std::optional<ColumnDescription> describe(std::string const& column) const override {
        auto* const branch = findBranch(column);
        if (branch == nullptr) {
          return std::nullopt;
        }
        return holdsObjects(*branch) ? describeVector(*branch) : describeLeaves(*branch);
      }

      std::unique_ptr<ColumnReader> openColumn(std::string const& column) override {
        return std::make_unique<BranchReader>(*findBranch(column));
      }

    private:
      TBranch* findBranch(std::string const& name) const {
        return dynamic_cast<TBranch*>(tree_->GetListOfBranches()->FindObject(name.c_str()));
      }

      std::unique_ptr<RootFile> file_;
      TTree* tree_ = nullptr;  // owned by the file
    };
  }  // namespace

  std::unique_ptr<FileReader> readTree(std::unique_ptr<RootFile> file, std::string const& name) {
    return std::make_unique<TreeReader>(std::move(file), name);
  }

}  // namespace septum::internal
