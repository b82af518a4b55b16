#include "FWCore/RootIO/plugins/LeafReaders.h"

#include <TBranch.h>
#include <TBufferFile.h>
#include <TLeaf.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "FWCore/RootIO/plugins/Basket.h"
#include "FWCore/RootIO/plugins/ListWithText.h"
#include "FWCore/RootIO/plugins/StreamedBytes.h"

namespace septum::internal {

  namespace {
    ColumnType typeOf(LeafLayout const& layout) { return layout.description.type.value_or(ColumnType{}); }

    /// How many numbers an entry has or, if it is counted, each item of its list.
    std::size_t fixedProduct(LeafLayout const& layout) {
      return std::reduce(layout.fixedSizes.begin(), layout.fixedSizes.end(), std::size_t{1}, std::multiplies{});
    }

    /// Adds the lists of the fixed dimensions for so many entries or items.
    void addFixedLists(LeafLayout const& layout, std::size_t items, Column& column) {
      unsigned level = layout.isCounted ? 1 : 0;
      for (auto const size : layout.fixedSizes) {
        column.addLists(level++, items, size);
        items *= size;
      }
    }

    /// The sizes of the lists `x[n]`, from the branch of `n`.
    class Counter {
    public:
      Counter(TreeStorage& storage, LeafLayout const& layout)
          : storage_(storage), layout_(layout), basket_(storage, *layout.leaf->GetBranch()) {}

      void addLists(std::uint64_t first, std::size_t count, Column& column) {
        for (auto const end = first + count; first != end;) {
          auto const [index, start] = basket_.locate(first);
          std::pair const key{layout_.leaf->GetBranch(), index};
          sums_ = storage_.counterBaskets.get(key, [this, index = index](auto& sums) { decode(index, sums); });
          requireSound(first - start < sums_->size() - 1);
          auto const taken = std::min(end, start + sums_->size() - 1) - first;
          column.addBounds(0, sums_->data() + (first - start), taken);
          first += taken;
        }
      }

    private:
      void decode(int index, Buffer<std::int64_t>& sums) {
        basket_.load(index);
        auto const count = basket_.entries();
        visit(typeOf(layout_).element, [&]<class T>(T) {
          if constexpr (std::is_integral_v<T>) {
            requireSound(basket_.data().size() == count * sizeof(T));
            Buffer<T> sizes;
            copySwapped(basket_.data().data(), sizeof(T), count, sizes.grow(count));
            auto* const sum = sums.renew(count + 1);
            sum[0] = 0;
            for (std::size_t i = 0; i != count; ++i)
              sum[i + 1] = sum[i] + static_cast<std::int32_t>(sizes[i]);
          }
        });
      }

      TreeStorage& storage_;
      LeafLayout const& layout_;
      Basket basket_;
      std::shared_ptr<Buffer<std::int64_t> const> sums_;
    };

    class BasketReader final : public BlockReader {
    public:
      BasketReader(TreeStorage& storage, LeafLayout const& layout, LeafLayout const* counter)
          : BlockReader(typeOf(layout)), layout_(layout), basket_(storage, *layout.leaf->GetBranch()) {
        if (counter)
          counter_.emplace(storage, *counter);
      }

    private:
      std::uint64_t readBlock(std::uint64_t entry, Column& block) override {
        auto const [index, start] = basket_.locate(entry);
        basket_.load(index);
        if (layout_.kind == LeafLayout::Kind::Numbers)
          decodeNumbers(start, block);
        else
          decodeStreamed(block);
        return start;
      }

      void decodeNumbers(std::uint64_t start, Column& block) {
        auto const size = storedSize(block), itemSize = size * fixedProduct(layout_);
        auto const entries = basket_.entries();
        auto* const bounds = basket_.bounds();
        if (layout_.isCounted && bounds && std::has_single_bit(itemSize)) {
          auto const shift = std::countr_zero(itemSize);
          for (std::size_t i = 0; i <= entries; ++i)
            bounds[i] >>= shift;
          block.addBounds(0, bounds, entries);
        } else if (counter_) {
          counter_->addLists(start, entries, block);
        }
        auto const items = layout_.isCounted ? block.offsets()[block.entries()] : entries;
        requireSound(items * itemSize == basket_.data().size());
        addFixedLists(layout_, items, block);
        auto const count = basket_.data().size() / size;
        addNumbers(basket_.data(), count, block);
      }

      std::size_t storedSize(Column const& block) const {
        return layout_.packedSize != 0 ? layout_.packedSize : sizeOf(block.type().element);
      }

      void addNumbers(Bytes stored, std::size_t count, Column& block) const {
        auto* const numbers = block.addNumbers(count);
        if (layout_.packedSize == 0 || count == 0)
          return copySwapped(stored.data(), storedSize(block), count, numbers);
        // One constructor serves for reading and for writing, so it takes no const bytes.
        TBufferFile packed(TBuffer::kRead, Int_t(stored.size()), const_cast<std::byte*>(stored.data()), false);
        if (block.type().element == Number::Float)
          packed.ReadFastArrayFloat16(reinterpret_cast<float*>(numbers), Int_t(count), layout_.packing);
        else
          packed.ReadFastArrayDouble32(reinterpret_cast<double*>(numbers), Int_t(count), layout_.packing);
      }

      void decodeStreamed(Column& block) {
        auto const* const bounds = basket_.bounds();
        auto const data = basket_.data();
        if (!bounds)
          return decodeWithoutBounds(data, block);
        for (std::size_t i = 0; i != basket_.entries(); ++i) {
          requireSound(bounds[i] <= bounds[i + 1] && bounds[i + 1] <= data.size());
          decodeEntry(data.subspan(bounds[i], bounds[i + 1] - bounds[i]), block);
        }
      }

      /// A writer may leave the bounds out if all entries have one size.
      void decodeWithoutBounds(Bytes data, Column& block) const {
        auto const entries = basket_.entries();
        bool const isCString =
            layout_.leaf->InheritsFrom("TLeafC") && layout_.kind == LeafLayout::Kind::Streamed && !data.empty();
        for (std::size_t i = 0, size = entries == 0 ? 0 : data.size() / entries; i != entries; ++i)
          if (isCString)  // which says its own size
            takeList(data, 0, block);
          else
            decodeEntry(take(data, size), block);
        requireSound(data.empty());
      }

      void decodeEntry(Bytes bytes, Column& block) const {
        if (layout_.kind == LeafLayout::Kind::Component)
          return decodeComponents(bytes, block);
        if (layout_.kind == LeafLayout::Kind::ListedWithText)
          return addLeaf(bytesOfLeaf(*layout_.leaf, bytes), block);
        dropHeader(bytes);
        // Old versions of ROOT wrote nothing for an empty C string.
        if (bytes.empty() && block.type() == textType())
          block.addList(0, 0);
        else
          takeList(bytes, 0, block);
        requireSound(bytes.empty());
      }

      void addLeaf(Bytes values, Column& block) const {
        auto const count = values.size() / storedSize(block), items = count / fixedProduct(layout_);
        if (layout_.isCounted || block.type().isText)
          block.addList(0, items);
        addFixedLists(layout_, items, block);
        addNumbers(values, count, block);
      }

      /// Most objects start with a mark and their length in one word, and a version in two bytes.
      static void dropHeader(Bytes& bytes) {
        if (auto rest = bytes; bytes.size() > 6 && takeWord(rest) == (StreamedBytes::sizeFlag | (bytes.size() - 4)))
          bytes = bytes.subspan(6);
      }

      void decodeComponents(Bytes bytes, Column& block) const {
        if (block.type().depth == 0)
          return addComponent(bytes, block);
        if (layout_.isCounted) {
          std::size_t count = 0;
          for (; !bytes.empty(); ++count)
            takeComponents(bytes, 1, block);
          return block.addList(0, count);
        }
        dropHeader(bytes);
        takeComponents(bytes, 0, block);
        requireSound(bytes.empty());
      }

      void takeComponents(Bytes& bytes, unsigned level, Column& block) const {
        auto const word = takeWord(bytes);
        if (level == block.type().depth)
          return addComponent(take(bytes, word ^ StreamedBytes::sizeFlag), block);
        block.addList(level, word);
        for (std::size_t i = 0; i != word; ++i)
          takeComponents(bytes, level + 1, block);
      }

      /// What comes before the numbers varies with the version, and with whether a TRef has led to the object.
      void addComponent(Bytes object, Column& block) const {
        requireSound(object.size() > layout_.bytesFromEnd);
        copySwapped(object.last(layout_.bytesFromEnd).data(), sizeof(double), 1, block.addNumbers(1));
      }

      static Bytes take(Bytes& bytes, std::size_t count) {
        requireSound(count <= bytes.size());
        return std::exchange(bytes, bytes.subspan(count)).first(count);
      }

      static std::uint32_t takeWord(Bytes& bytes) {
        std::uint32_t word = 0;
        std::memcpy(&word, take(bytes, sizeof word).data(), sizeof word);
        return __builtin_bswap32(word);
      }

      void takeList(Bytes& bytes, unsigned level, Column& block) const {
        bool const isLast = level + 1 == block.type().depth;
        // A string's size is one byte, unless that is 255.
        std::size_t count = isLast && block.type().isText ? std::to_integer<std::size_t>(take(bytes, 1)[0]) : 255;
        if (count == 255)
          count = takeWord(bytes);
        block.addList(level, count);
        if (isLast)
          return addNumbers(take(bytes, count * storedSize(block)), count, block);
        for (std::size_t i = 0; i != count; ++i)
          takeList(bytes, level + 1, block);
      }

      LeafLayout const& layout_;
      Basket basket_;
      std::optional<Counter> counter_;
    };

    class EntryReader final : public ColumnReader {
    public:
      EntryReader(RootFile& file, LeafLayout const& layout) : file_(file), layout_(layout) {}

      void read(std::uint64_t first, std::size_t count, Column& target) override {
        std::scoped_lock const lock{file_.mutex};
        RootMessages const messages;
        for (auto entry = first; entry != first + count; ++entry) {
          auto& branch = *layout_.leaf->GetBranch();
          if (Long64_t(entry) >= branch.GetEntries() || branch.GetEntry(Long64_t(entry), 1) < 0 || messages.hasError())
            throw std::runtime_error(messages.explain("a basket is missing or damaged"));
          addEntry(*layout_.leaf, target);
        }
      }

    private:
      void addEntry(TLeaf const& leaf, Column& target) const {
        std::size_t const count = std::max(leaf.GetLen(), 0), items = count / fixedProduct(layout_);
        if (layout_.isCounted)
          target.addList(0, items);
        addFixedLists(layout_, items, target);
        std::memcpy(target.addNumbers(count), leaf.GetValuePointer(), count * sizeOf(target.type().element));
      }

      RootFile& file_;
      LeafLayout const& layout_;
    };
  }  // namespace

  std::unique_ptr<ColumnReader> readLeaf(TreeStorage& storage, LeafLayout const& layout, LeafLayout const* counter) {
    if (layout.kind == LeafLayout::Kind::Other)
      return std::make_unique<EntryReader>(storage.file, layout);
    return std::make_unique<BasketReader>(storage, layout, counter);
  }

}  // namespace septum::internal
