#include "FWCore/RootIO/plugins/NTuplePages.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <stdexcept>

#include "FWCore/RootIO/src/NTupleInternals.h"

// The encodings are those of RNTuple's binary format, version 1. The common ones are undone here, straight into the
// chunk and with vector instructions; ROOT unpacks the others.
namespace septum::internal {

  namespace {
    static_assert(std::endian::native == std::endian::little);
    using Stored = ROOT::ENTupleColumnType;

    /// A split page holds the first bytes of all its elements, then all the second bytes, and so on.
    template <std::size_t Size>
    [[gnu::always_inline]] inline void interleave(std::byte const* __restrict from,
                                                  std::size_t stride,
                                                  std::size_t count,
                                                  std::byte* __restrict to) {
      for (std::size_t i = 0; i != count; ++i)
#pragma GCC unroll 8
        for (std::size_t byte = 0; byte != Size; ++byte)
          to[i * Size + byte] = from[byte * stride + i];
    }

    template <class Word>
    SEPTUM_WIDE_VECTORS void unsplit(
        std::byte const* from, std::size_t stride, std::size_t count, bool isZigzag, std::byte* to) {
      interleave<sizeof(Word)>(from, stride, count, to);
      auto* const words = reinterpret_cast<Word*>(to);
      if (isZigzag)
        for (std::size_t i = 0; i != count; ++i)
          words[i] = static_cast<Word>((words[i] >> 1) ^ -(words[i] & 1));
    }

    /// A field that was added while the file was being written has such pages for the earlier entries.
    bool isZeros(ROOT::RNTupleLocator const& page) { return page.GetType() == ROOT::RNTupleLocator::kTypePageZero; }

    /// The column type that holds a number as it is, but split.
    Stored splitForm(Number number) {
      using enum Stored;
      constexpr Stored forms[] = {kUnknown,     kUnknown,    kUnknown,     kSplitInt16,  kSplitUInt16, kSplitInt32,
                                  kSplitUInt32, kSplitInt64, kSplitUInt64, kSplitReal32, kSplitReal64};
      return forms[static_cast<std::size_t>(number)];
    }
  }  // namespace

  PageFinder::PageFinder(NTupleStorage& storage, ROOT::DescriptorId_t field, unsigned index) : storage_(storage) {
    for (auto const id : storage.descriptor.GetFieldDescriptor(field).GetLogicalColumnIds())
      if (auto const& column = storage.descriptor.GetColumnDescriptor(id); column.GetIndex() == index)
        representations_.push_back(&storage.descriptor.GetColumnDescriptor(column.GetPhysicalId()));
  }

  std::uint64_t PageFinder::total() const {
    return representations_.empty() ? 0 : storage_.descriptor.GetNElements(representations_[0]->GetPhysicalId());
  }

  bool PageFinder::turnTo(ROOT::RClusterDescriptor const& cluster, std::uint64_t element) {
    if (&cluster == cluster_ && begin_ <= element && element < end_)
      return false;
    auto const column = std::ranges::find_if(representations_, [&](auto const* candidate) {
      auto const id = candidate->GetPhysicalId();
      return cluster.ContainsColumn(id) && !cluster.GetColumnRange(id).IsSuppressed();
    });
    if (column == representations_.end() ||
        element >= cluster.GetColumnRange((*column)->GetPhysicalId()).GetNElements())
      throw std::runtime_error("no page holds it");
    column_ = *column;
    auto const& pages = cluster.GetPageRange(column_->GetPhysicalId());
    auto const found = pages.Find(element);
    page_ = &pages.GetPageInfos().at(found.GetPageNumber());
    begin_ = found.GetFirstElementIndex();
    end_ = begin_ + page_->GetNElements();
    cluster_ = &cluster;
    return true;
  }

  void PageFinder::load(Buffer<std::byte>& target) const {
    auto const size = (std::size_t{page_->GetNElements()} * column_->GetBitsOnStorage() + 7) / 8;
    auto const& locator = page_->GetLocator();
    if (isZeros(locator)) {
      std::fill_n(target.renew(size), size, std::byte{});
      return;
    }
    auto const storedSize = locator.GetNBytesOnStorage();
    auto const stored = storage_.file.read(locator.GetPosition<std::uint64_t>(),
                                           storedSize + (page_->HasChecksum() ? sizeof(std::uint64_t) : 0));
    if (page_->HasChecksum() && !ntuple::hasRightChecksum(stored))
      throw std::runtime_error("a page is damaged: its checksum is wrong");
    decompress(stored.first(storedSize), {target.renew(size), size});
  }

  void NumberPages::append(ROOT::RClusterDescriptor const& cluster, ElementRange range, Column& target) try {
    auto const number = target.type().element;
    auto const size = sizeOf(number);
    for (auto element = range.begin; element != range.end;) {
      if (turnTo(cluster, element))
        decode(number);
      auto const first = element - begin_, count = std::min(range.end, end_) - element;
      auto* const to = target.addNumbers(count);
      if (encoding_ == Encoding::Plain) {
        std::memcpy(to, bytes_.data() + first * size, count * size);
      } else {
        auto* const undo = size == 2   ? unsplit<std::uint16_t>
                           : size == 4 ? unsplit<std::uint32_t>
                                       : unsplit<std::uint64_t>;
        undo(bytes_.data() + first, end_ - begin_, count, encoding_ == Encoding::SplitZigzag, to);
      }
      element += count;
    }
  } catch (...) {
    forget();
    throw;
  }

  void NumberPages::decode(Number wanted) {
    auto const stored = column_->GetType();
    auto const bits = column_->GetBitsOnStorage();
    if (stored == splitForm(wanted) && bits == 8 * sizeOf(wanted)) {
      encoding_ = isInteger(wanted) && !widens(wanted, Number::UInt64) ? Encoding::SplitZigzag : Encoding::Split;
      return load(bytes_);
    }
    encoding_ = Encoding::Plain;
    if (sizeOf(wanted) == 1 && bits == 8 && wanted != Number::Bool)
      return load(bytes_);
    load(packed_);
    ntuple::unpackPage(*column_, end_ - begin_, packed_, wanted, bytes_);
  }

  ElementRange BoundPages::append(ROOT::RClusterDescriptor const& cluster,
                                  ElementRange range,
                                  unsigned level,
                                  Column& target) try {
    if (range.begin == range.end)
      return {0, 0};
    auto const start = range.begin == 0 ? 0 : *endsFrom(cluster, range.begin - 1);
    auto last = start;
    for (auto element = range.begin; element != range.end;) {
      auto const* const ends = endsFrom(cluster, element);
      auto const count = std::min(range.end, end_) - element;
      std::uint64_t const firstList[] = {last, ends[0]};
      target.addBounds(level, firstList, 1);
      target.addBounds(level, ends, count - 1);
      last = ends[count - 1];
      element += count;
    }
    return {start, last};
  } catch (...) {
    forget();
    throw;
  }

  std::uint64_t const* BoundPages::endsFrom(ROOT::RClusterDescriptor const& cluster, std::uint64_t element) {
    if (turnTo(cluster, element)) {
      ends_.reset();
      auto const& locator = page_->GetLocator();
      auto const position = isZeros(locator) ? 0 : locator.GetPosition<std::uint64_t>();
      ends_ = storage_.boundPages.get({position, end_ - begin_, column_->GetType()}, [&](auto& ends) { decode(ends); });
    }
    return ends_->data() + (element - begin_);
  }

  void BoundPages::decode(Buffer<std::uint64_t>& ends) const {
    using enum Stored;
    auto const stored = column_->GetType();
    bool const isWide = stored == kIndex64 || stored == kSplitIndex64;
    bool const isSplit = stored == kSplitIndex32 || stored == kSplitIndex64;
    if ((!isWide && !isSplit && stored != kIndex32) || column_->GetBitsOnStorage() != (isWide ? 64 : 32))
      throw std::runtime_error("the bounds of its lists are stored in an unknown way");
    thread_local Buffer<std::byte> bytes;
    load(bytes);
    std::size_t const count = end_ - begin_;
    auto* const to = ends.renew(count);
    if (isWide && isSplit)
      interleave<8>(bytes.data(), count, count, reinterpret_cast<std::byte*>(to));
    else if (isWide)
      std::memcpy(to, bytes.data(), bytes.size());
    else if (!isSplit)
      std::copy_n(reinterpret_cast<std::uint32_t const*>(bytes.data()), count, to);
    else
      for (std::size_t i = 0; i != count; ++i) {
        auto const byte = [&](std::size_t n) { return std::to_integer<std::uint64_t>(bytes[n * count + i]) << 8 * n; };
        to[i] = byte(0) | byte(1) | byte(2) | byte(3);
      }
    // A split page holds differences.
    if (isSplit)
      std::partial_sum(to, to + count, to);
  }

}  // namespace septum::internal
