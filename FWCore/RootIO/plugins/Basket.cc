#include "FWCore/RootIO/plugins/Basket.h"

#include <TBasket.h>
#include <TBranch.h>
#include <TBuffer.h>
#include <TLeaf.h>

#include <algorithm>
#include <numeric>

namespace septum::internal {

  namespace {
    template <class T>
    T bigEndianAt(Bytes bytes, std::size_t position) {
      requireSound(position <= bytes.size() && sizeof(T) <= bytes.size() - position);
      T value;
      copySwapped(&bytes[position], sizeof(T), 1, &value);
      return value;
    }
  }  // namespace

  std::pair<int, std::uint64_t> Basket::locate(std::uint64_t entry) const {
    auto const* const starts = branch_.GetBasketEntry();
    auto const count = std::min(branch_.GetWriteBasket() + 1, branch_.GetMaxBaskets());
    auto const index = std::upper_bound(starts, starts + count, Long64_t(entry)) - starts - 1;
    if (index < 0 || Long64_t(entry) >= branch_.GetEntries())
      throw std::runtime_error("the branch has fewer entries than its tree");
    return {static_cast<int>(index), starts[index]};
  }

  void Basket::load(int index) {
    bounds_.truncate(0);
    auto const position = branch_.GetBasketSeek(index);
    if (position == 0)
      return loadFromTree(index);
    // A key: its record's size is at 0, the decompressed size at 6 and its own at 14. It ends with the number of
    // entries, the end of their data, and a flag.
    auto const record = file_.read(position, branch_.GetBasketBytes()[index]);
    std::size_t const size = bigEndianAt<std::uint32_t>(record, 6), keySize = bigEndianAt<std::uint16_t>(record, 14);
    requireSound(bigEndianAt<std::uint32_t>(record, 0) == record.size() && keySize <= record.size() && size < 1U << 31);
    entries_ = bigEndianAt<std::uint32_t>(record, keySize - 9);
    std::size_t const dataSize = bigEndianAt<std::uint32_t>(record, keySize - 5) - keySize;
    auto const* const starts = branch_.GetBasketEntry();
    auto const end = index < branch_.GetWriteBasket() ? starts[index + 1] : branch_.GetEntries();
    requireSound(dataSize <= size && Long64_t(entries_) == end - starts[index]);
    decompress(record.subspan(keySize), {bytes_.renew(size), size});
    data_ = {bytes_.data(), dataSize};
    if (dataSize == size)
      return;
    // The data is followed by the length of a table, and the table.
    requireSound(size - dataSize >= (entries_ + 1) * sizeof(std::uint32_t));
    auto* const bounds = bounds_.renew(entries_ + 1);
    copySwapped(bytes_.data() + dataSize + sizeof(std::uint32_t), sizeof(std::uint32_t), entries_, bounds);
    // With the I/O feature kGenerateOffsetMap, it holds sizes.
    if (bounds[0] == 0) {
      std::partial_sum(bounds, bounds + entries_, bounds);
      return finishBounds(0);
    }
    finishBounds(keySize);
  }

  /// The last basket of a tree that was saved without being flushed is part of the tree's own record.
  void Basket::loadFromTree(int index) {
    std::scoped_lock const lock{treesFile_.mutex};
    RootMessages const messages;
    auto* const basket = branch_.GetBasket(index);
    if (basket == nullptr || basket->GetBufferRef() == nullptr || messages.hasError())
      throw std::runtime_error(messages.explain("a basket is missing or damaged"));
    requireSound(basket->GetNevBuf() > 0 && 0 <= basket->GetKeylen() && basket->GetKeylen() <= basket->GetLast() &&
                 basket->GetLast() <= basket->GetBufferRef()->BufferSize());
    entries_ = basket->GetNevBuf();
    std::size_t const size = basket->GetLast() - basket->GetKeylen();
    std::memcpy(bytes_.renew(size), basket->GetBufferRef()->Buffer() + basket->GetKeylen(), size);
    data_ = {bytes_.data(), size};
    // For an array with a counter, ROOT may make up bounds, and gets them wrong unless it is reading that entry.
    if (dynamic_cast<TLeaf const&>(*branch_.GetListOfLeaves()->At(0)).GetLeafCount() != nullptr)
      return;
    if (auto const* const starts = basket->GetEntryOffset()) {
      std::copy_n(starts, entries_, bounds_.renew(entries_ + 1));
      finishBounds(basket->GetKeylen());
    }
  }

  void Basket::finishBounds(std::uint32_t keySize) {
    auto* const bounds = bounds_.data();
    for (std::size_t i = 0, count = entries_; i != count; ++i)
      bounds[i] -= keySize;
    bounds[entries_] = static_cast<std::uint32_t>(data_.size());
    requireSound(bounds[0] == 0);
  }

}  // namespace septum::internal
