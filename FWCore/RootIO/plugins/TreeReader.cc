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

    void fromBigEndian(std::byte* bytes, std::size_t count, std::size_t size) {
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

    ColumnDescription describeLeaves(TBranch& branch) {
      if (branch.GetNleaves() != 1) {
        return {"leaf list " + std::string(branch.GetTitle()), std::nullopt};
      }
      auto const& leaf = dynamic_cast<TLeaf const&>(*branch.GetListOfLeaves()->At(0));
      if (leaf.InheritsFrom("TLeafC")) {
        return {"string", std::nullopt};
      }
      std::string const title = leaf.GetTitle();
      auto const shape = title.substr(std::min(title.find('['), title.size()));
      auto const element = numberNamed(leaf.GetTypeName());
      ColumnDescription description{leaf.GetTypeName() + shape, std::nullopt};
      if (element && std::count(shape.begin(), shape.end(), '[') <= 1) {
        description.type = {*element, !shape.empty() || leaf.GetLeafCount() != nullptr || leaf.GetLenStatic() != 1};
      }
      return description;
    }

    /// Decodes whole baskets. Their own offset tables delimit the lists, so counter branches are not read, and one
    /// routine serves arrays and the vector branches that ROOT's bulk interface refuses.
    class BranchReader final : public ColumnReader {
    public:
      explicit BranchReader(TBranch& branch)
          : branch_(branch), headerSize_(holdsObjects(branch) ? vectorHeaderSize : 0) {}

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
        decode(*basket, block);
        return starts[index];
      }

    private:
      void decode(TBasket& basket, Column& block) const {
        auto const* const buffer = reinterpret_cast<std::byte const*>(basket.GetBufferRef()->Buffer());
        std::size_t const begin = basket.GetKeylen();
        std::size_t const end = basket.GetLast();
        std::size_t const entries = basket.GetNevBuf();
        require(begin <= end && end <= std::size_t(basket.GetBufferRef()->BufferSize()) && basket.GetNevBuf() > 0);
        require(entries * headerSize_ <= end - begin);

        auto const size = sizeOf(block.type().element);
        auto const numbers = (end - begin - entries * headerSize_) / size;
        auto* const target = block.addNumbers(numbers);
        if (block.type().isList) {
          auto const* const offsets = basket.GetEntryOffset();  // none when all entries are equally long
          require(offsets != nullptr || (end - begin) % entries == 0);
          std::size_t position = begin;
          std::size_t copied = 0;
          for (std::size_t i = 1; i <= entries; ++i) {
            std::size_t const next = i == entries ? end : offsets ? offsets[i] : position + (end - begin) / entries;
            position += headerSize_;
            auto const length = next - position;
            require(position <= next && next <= end && length % size == 0 && copied + length <= numbers * size);
            std::copy_n(buffer + position, length, target + copied);
            block.addList(length / size);
            copied += length;
            position = next;
          }
        } else {
          require(numbers == entries);
          std::copy_n(buffer + begin, numbers * size, target);
        }
        fromBigEndian(target, numbers, size);
      }

      TBranch& branch_;
      std::size_t headerSize_;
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
