#include "HeterogeneousCore/Device/src/Upload.h"

#include <cstring>

#include "HeterogeneousCore/Device/interface/detail/CopyPastCache.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal::offload {

  namespace {
    /// Fills a block of device memory from its start to its end, through pinned memory.
    class StagedUpload {
    public:
      StagedUpload(QueuedWork& work, std::size_t bytes, Lifetime lifetime)
          : block(static_cast<char*>(work.allocate(bytes, lifetime))), work_(work), size_(bytes) {}

      /// Where to write what is to arrive at `to`.
      char* stage(char const* to, std::size_t bytes) {
        sendLarge();
        return stagingOf(to, bytes);
      }

      /// The source must stay as it is until the work has ended.
      void send(char* to, char const* from, std::size_t bytes) {
        if (bytes < worthACopy) {
          fill(stage(to, bytes), from, bytes);
          return;
        }
        if (!large_.empty() &&
            !(to == large_.back().to + large_.back().bytes && from == large_.back().from + large_.back().bytes))
          sendLarge();
        large_.push_back({to, from, bytes});
      }

      void finish() {
        sendLarge();
        sendStaged();
      }

      char* const block;

    private:
      struct Stretch {
        char* to;
        char const* from;
        std::size_t bytes;
      };

      char* stagingOf(char const* to, std::size_t bytes) {
        if (!staging_)
          staging_ = static_cast<char*>(work_.allocate(size_, Lifetime::Call, Memory::pinnedHost));
        std::size_t const place = to - block;
        if (first_ == end_)
          first_ = place;
        end_ = place + bytes;
        return staging_ + place;
      }

      // A batch's staging block is seldom in the cache, and fetching it would be most of the host's work.
      void fill(char* staging, char const* from, std::size_t bytes) const {
        if (size_ >= worthACopy)
          copyPastCache(staging, from, bytes);
        else
          std::memcpy(staging, from, bytes);
      }

      void sendStaged() {
        finishCopiesPastCache();
        if (first_ != end_)
          hipCheck(copy(block + first_, staging_ + first_, end_ - first_));
        first_ = end_;
      }

      void sendLarge() {
        if (large_.empty())
          return;
        Stretch const &first = large_.front(), &last = large_.back();
        if (large_.size() == 1 || !sendIfPinned(first.to, first.from, last.to + last.bytes - first.to))
          for (auto const& [to, from, bytes] : large_)
            if (!sendIfPinned(to, from, bytes))
              fill(stagingOf(to, bytes), from, bytes);
        large_.clear();
      }

      hipError_t copy(char* to, char const* from, std::size_t bytes) {
        work_.stream.count(uploads);
        return hipMemcpyAsync(to, from, bytes, hipMemcpyHostToDevice, work_.stream.handle);
      }

      // The copy is refused if the stretch goes on into another allocation.
      bool sendIfPinned(char* to, char const* from, std::size_t bytes) {
        void* mapped = nullptr;
        // HIP declares the pointer writable, and only looks it up.
        if (hipHostGetDevicePointer(&mapped, const_cast<char*>(from), 0) != hipSuccess ||
            copy(to, from, bytes) != hipSuccess) {
          static_cast<void>(hipGetLastError());
          return false;
        }
        // What is staged next must not take the gap with it.
        sendStaged();
        return true;
      }

      QueuedWork& work_;
      std::size_t size_;
      char* staging_ = nullptr;
      /// What is staged and not yet sent.
      std::size_t first_ = 0, end_ = 0;
      /// Large stretches that continue each other on both sides, and are not yet sent.
      std::vector<Stretch> large_;
    };

    std::size_t offsetBytes(HostTables const& input) {
      RowPartition const& partition = input.joined->partition;
      return partition.limits && !input.sameRows ? (partition.events + 1) * sizeof(unsigned) : 0;
    }

    std::size_t roomOfColumn(HostTables const& input, std::size_t column) {
      return padded(input.layout->columns[column].elementSize * input.joined->partition.capacity);
    }

    /// Returns the end of what it has filled.
    char* send(HostTables const& input, StagedUpload& staged, char* next) {
      DeviceTable& table = *input.joined;
      if (std::size_t const bytes = offsetBytes(input)) {
        std::memcpy(staged.stage(next, bytes), table.partition.limits, bytes);
        table.partition.offsets = reinterpret_cast<unsigned const*>(std::exchange(next, next + padded(bytes)));
      }
      for (std::size_t column = 0; column < table.columns.size(); ++column) {
        if (input.isUploaded(column))
          continue;
        char* to = std::exchange(next, next + roomOfColumn(input, column));
        table.columns[column] = to;
        input.forEachStretch(column, [&](char const* start, std::size_t bytes) {
          staged.send(std::exchange(to, to + bytes), start, bytes);
        });
      }
      return next;
    }
  }  // namespace

  void uploadTables(QueuedWork& work, std::span<HostTables> inputs) {
    std::size_t total = 0;
    for (HostTables& input : inputs) {
      DeviceTable& table = input.addJoinedTo(work);
      table.columns = input.uploadedColumns;
      table.columns.resize(input.layout->columnCount);
      total += padded(offsetBytes(input));
      for (std::size_t column = 0; column < table.columns.size(); ++column)
        (input.isUploaded(column) ? work.bytesUsed : total) += roomOfColumn(input, column);
    }
    if (std::ranges::all_of(inputs, [](HostTables const& input) { return input.isUploaded(); }))
      return;

    StagedUpload staged(work, total, Lifetime::Events);
    char* next = staged.block;
    for (HostTables const& input : inputs)
      next = send(input, staged, next);
    staged.finish();
  }

  void* uploadFilled(QueuedWork& work,
                     std::size_t bytes,
                     Lifetime lifetime,
                     std::function<void(char*, char*)> const& fill) {
    StagedUpload staged(work, bytes, lifetime);
    fill(staged.stage(staged.block, bytes), staged.block);
    staged.finish();
    return staged.block;
  }

}  // namespace septum::internal::offload
