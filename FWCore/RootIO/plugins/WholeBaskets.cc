#include "FWCore/RootIO/plugins/WholeBaskets.h"

#include <RZip.h>
#include <TBranch.h>
#include <TBuffer.h>
#include <TFile.h>
#include <TTree.h>

#include <algorithm>
#include <stdexcept>

#include "FWCore/RootIO/plugins/ByteOrder.h"

namespace septum::internal {

  namespace {
    /// ROOT counts a record's bytes in an int.
    constexpr std::size_t mostContentBytes = 1 << 30;

    /// Adds ROOT's compressed blocks to the record. False if they would save nothing.
    bool appendCompressed(Buffer<std::byte>& content, int algorithm, int level, Buffer<std::byte>& record) {
      constexpr int roomForHeader = 64;
      thread_local Buffer<char> block;
      std::size_t const start = record.size();
      for (std::size_t done = 0; done != content.size();) {
        int size = static_cast<int>(std::min<std::size_t>(content.size() - done, kMAXZIPBUF));
        int room = std::min<int>(size + roomForHeader, kMAXZIPBUF), used = 0;
        R__zipMultipleAlgorithm(level, &size, reinterpret_cast<char*>(content.data() + done), &room, block.renew(room),
                                &used, static_cast<ROOT::RCompressionSetting::EAlgorithm::EValues>(algorithm));
        if (used <= 0 || record.size() - start + used >= content.size()) {
          record.truncate(start);
          return false;
        }
        std::copy_n(reinterpret_cast<std::byte const*>(block.data()), used, record.grow(used));
        done += size;
      }
      return true;
    }
  }  // namespace

  WholeBaskets::WholeBaskets(TBranch& branch, std::size_t numberSize, std::size_t bytesInRow)
      : TBasket(branch.GetName(), branch.GetTree()->GetName(), &branch),
        numberSize_(numberSize),
        bytesInRow_(bytesInRow),
        keyBytes_(GetKeylen()),
        algorithm_(branch.GetCompressionAlgorithm()),
        level_(branch.GetCompressionLevel()) {
    fHeaderOnly = true;
  }

  SealedBasket WholeBaskets::seal(std::span<std::byte const> numbers, std::span<Column::Offset const> rowBounds) const {
    if (numbers.size() > mostContentBytes)
      throw std::runtime_error(std::string("an entry of '") + GetName() + "' has over 1 GiB, too much for a TTree");
    std::size_t const entries = rowBounds.empty() ? numbers.size() / bytesInRow_ : rowBounds.size() - 1;
    thread_local Buffer<std::byte> content;
    copySwapped(numbers.data(), numberSize_, numbers.size() / numberSize_, content.renew(numbers.size()));
    if (!rowBounds.empty()) {
      // The table has its length, where in the record each entry starts, and a place to spare.
      thread_local Buffer<std::uint32_t> table;
      std::uint32_t* const starts = table.renew(entries + 2);
      starts[0] = entries + 1;
      auto const stride = static_cast<std::uint32_t>(bytesInRow_);
      std::uint32_t const shift = keyBytes_ - rowBounds.front() * stride;
      std::ranges::transform(rowBounds, starts + 1, [=](Column::Offset row) { return row * stride + shift; });
      starts[entries + 1] = 0;
      copySwapped(reinterpret_cast<std::byte const*>(starts), sizeof(*starts), table.size(),
                  content.grow(table.size() * sizeof(*starts)));
    }

    SealedBasket basket{{}, int(entries), int(numbers.size()), int(content.size())};
    basket.record.grow(keyBytes_);
    if (level_ <= 0 || !appendCompressed(content, algorithm_, level_, basket.record))
      std::copy_n(content.data(), content.size(), basket.record.grow(content.size()));
    return basket;
  }

  void WholeBaskets::append(SealedBasket& basket) {
    TBranch& branch = *GetBranch();
    TFile* const file = branch.GetFile();
    fNevBuf = basket.entries;
    fNevBufSize = basket.numberBytes == basket.contentBytes ? int(bytesInRow_) : basket.entries + 1;
    fLast = fKeylen + basket.numberBytes;
    fObjlen = basket.contentBytes;
    fBufferSize = fKeylen + fObjlen;
    fCycle = static_cast<Short_t>(branch.GetWriteBasket());

    int const stored = int(basket.record.size() - keyBytes_);
    // If the record goes into a gap in the file, ROOT notes behind it how much of that is left.
    basket.record.grow(sizeof(Int_t));
    fBuffer = reinterpret_cast<char*>(basket.record.data());
    Create(stored, file);
    fBufferRef->SetBufferOffset(0);
    TBasket::Streamer(*fBufferRef);
    std::copy_n(fBufferRef->Buffer(), keyBytes_, fBuffer);
    int const written = WriteFileKeepBuffer(file);
    fBuffer = nullptr;
    if (written <= 0)
      return file->SetBit(TFile::kWriteError);

    branch.AddBasket(*this, true, branch.GetEntries());
    branch.AddLastBasket(branch.GetEntries());
  }

}  // namespace septum::internal
