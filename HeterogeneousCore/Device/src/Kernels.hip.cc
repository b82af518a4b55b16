#include "HeterogeneousCore/Device/src/Kernels.h"

#include <algorithm>

#include "HeterogeneousCore/Device/interface/View.h"
#include "HeterogeneousCore/HIPRuntime/interface/detail/Checking.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal::offload {
  namespace {

    constexpr unsigned mostThreads = 256;

    /// How finely work is divided.
    struct LaunchSizes {
      unsigned threads, blocks, rowsInBlock;
    };

    /// The CPU is fastest with plain loops. The checking mode divides even small tables, so as to test the division.
    LaunchSizes launchSizes() {
#ifdef SEPTUM_BACKEND_CPU
      return isChecking() ? LaunchSizes{4, 5, 16} : LaunchSizes{1, 1, 1};
#else
      return {mostThreads, 1024, 2048};
#endif
    }

    unsigned blocksFor(unsigned rows) {
      return std::clamp((rows + launchSizes().rowsInBlock - 1) / launchSizes().rowsInBlock, 1U, launchSizes().blocks);
    }

    // Not <<<>>>, whose error takes a second call to learn.
    template <class... Parameters>
    void start(void (*kernel)(Parameters...),
               dim3 blocks,
               hipStream_t stream,
               std::type_identity_t<Parameters>... arguments) {
      void* addresses[] = {static_cast<void*>(&arguments)...};
      hipCheck(
          hipLaunchKernel(reinterpret_cast<void const*>(kernel), blocks, launchSizes().threads, addresses, 0, stream));
    }

    __device__ void meet() {
      if (blockDim.x > 1)
        __syncthreads();
    }

    __device__ CountsTotal operator+(CountsTotal left, CountsTotal right) {
      return {left.sum + right.sum, left.largest < right.largest ? right.largest : left.largest};
    }

    template <class T>
    struct Sums {
      T before, total;
    };

    /// The sums of `value` over the block's earlier threads, and over all.
    template <class T>
    __device__ Sums<T> sumOverBlock(T value) {
      __shared__ T sums[mostThreads];
      sums[threadIdx.x] = value;
      meet();
      for (unsigned distance = 1; distance < blockDim.x; distance *= 2) {
        T const earlier = threadIdx.x >= distance ? sums[threadIdx.x - distance] : T{};
        meet();
        sums[threadIdx.x] = earlier + sums[threadIdx.x];
        meet();
      }
      Sums<T> const result{threadIdx.x == 0 ? T{} : sums[threadIdx.x - 1], sums[blockDim.x - 1]};
      meet();
      return result;
    }

    struct Range {
      unsigned first, end;

      __device__ Range part(unsigned index, unsigned parts) const {
        std::size_t const share = (std::size_t{end} - first + parts - 1) / parts;
        auto const cut = [&](std::size_t place) { return place < end ? static_cast<unsigned>(place) : end; };
        return {cut(first + index * share), cut(first + (index + 1) * share)};
      }
    };

    /// The block copies to each of these rows the row `sourceOf(row)`.
    template <class SourceOf>
    __device__ void copyRows(void* to, void const* from, RowSize size, Range rows, SourceOf sourceOf) {
      auto const copyAs = [&](auto element) {
        using Element = decltype(element);
        unsigned const step = blockDim.x;
        for (std::size_t number = 0; number != size.numbers; ++number)
          for (unsigned row = rows.first + threadIdx.x; row < rows.end; row += step)
            static_cast<Element*>(to)[number + std::size_t{row} * size.numbers] =
                static_cast<Element const*>(from)[number + std::size_t{sourceOf(row)} * size.numbers];
      };
      if (size.bytesOfEach == 8)
        copyAs(std::uint64_t{});
      else if (size.bytesOfEach == 4)
        copyAs(std::uint32_t{});
      else if (size.bytesOfEach == 2)
        copyAs(std::uint16_t{});
      else
        copyAs(std::uint8_t{});
    }

    __global__ void copyToHostKernel(CopiesToHost copies, Ticket* finished, Ticket ticket) {
      unsigned const thread = blockIdx.x * blockDim.x + threadIdx.x, threads = gridDim.x * blockDim.x;
      for (unsigned item = 0; item < copies.size; ++item) {
        CopyToHost const copy = copies.items[item];
        std::size_t const bytes = copy.bytes * (copy.count ? *copy.count : 1), words = bytes / sizeof(uint4);
        for (std::size_t word = thread; word < words; word += threads)
          static_cast<uint4*>(copy.to)[word] = static_cast<uint4 const*>(copy.from)[word];
        // Not a whole word, since tools would report the uninitialised padding.
        for (std::size_t byte = words * sizeof(uint4) + thread; byte < bytes; byte += threads)
          static_cast<char*>(copy.to)[byte] = static_cast<char const*>(copy.from)[byte];
      }
      meet();
      if (!finished || threadIdx.x != 0)
        return;
      // The data must reach the host before the ticket does. The fence covers all that the barrier has ordered.
      __threadfence_system();
#ifdef SEPTUM_BACKEND_CPU
      __atomic_store_n(finished, ticket, __ATOMIC_RELEASE);
#else
      *static_cast<Ticket volatile*>(finished) = ticket;
#endif
    }

    __device__ CountsTotal totalOf(unsigned const* counts, Range events, unsigned step) {
      CountsTotal total{};
      for (unsigned event = events.first; event < events.end; event += step)
        total = total + CountsTotal{counts[event], counts[event]};
      return total;
    }

    /// Each block takes a tile of events, and adds up the earlier ones for itself. So the last block has the total.
    __global__ void scanKernel(unsigned const* counts, unsigned events, unsigned* offsets, CountsTotal* total) {
      Range const tile = Range{0, events}.part(blockIdx.x, gridDim.x), own = tile.part(threadIdx.x, blockDim.x);
      CountsTotal const earlier = sumOverBlock(totalOf(counts, {threadIdx.x, tile.first}, blockDim.x)).total;
      auto const inTile = sumOverBlock(totalOf(counts, own, 1));
      auto next = static_cast<unsigned>(earlier.sum + inTile.before.sum);
      for (unsigned event = own.first; event < own.end; ++event)
        offsets[event + 1] = next += counts[event];
      if (blockIdx.x + 1 == gridDim.x && threadIdx.x == 0) {
        offsets[0] = 0;
        *total = earlier + inTile.total;
      }
    }

    struct Pieces {
      Piece const* pieces;

      __device__ Range rowsOf(unsigned event) const {
        Piece const piece = pieces[event];
        return piece.offsets ? Range{piece.offsets[0], piece.offsets[1]}
                             : Range{piece.first, piece.first + piece.count};
      }
      __device__ void const* column(unsigned event, ColumnCopies const& copies, unsigned index) const {
        return pieces[event].columns[copies.first + index];
      }
    };

    struct FirstRows {
      device::Rows rows;
      unsigned const* counts;

      __device__ Range rowsOf(unsigned event) const {
        unsigned const first = rows.offset(event), size = rows.size(event);
        return {first, first + (counts[event] < size ? counts[event] : size)};
      }
      __device__ void const* column(unsigned /*event*/, ColumnCopies const& copies, unsigned index) const {
        return copies.from[index];
      }
    };

    /// Blocks share out the events along x, and each event's rows along y. Each adds up what precedes its events for
    /// itself, which is quicker than a launch for that.
    template <class Source>
    __global__ void concatenateKernel(Source source, unsigned events, ColumnCopies copies, unsigned* offsets) {
      Range const own = Range{0, events}.part(blockIdx.x, gridDim.x);
      unsigned earlier = 0;
      for (unsigned event = threadIdx.x; event < own.first; event += blockDim.x) {
        Range const rows = source.rowsOf(event);
        earlier += rows.end - rows.first;
      }
      unsigned next = sumOverBlock(earlier).total;
      bool const writesOffsets = offsets && blockIdx.y == 0 && threadIdx.x == 0;
      if (writesOffsets && blockIdx.x == 0)
        offsets[0] = 0;
      for (unsigned event = own.first; event < own.end; ++event) {
        Range const from = source.rowsOf(event);
        Range const to{next, next + (from.end - from.first)};
        for (unsigned index = 0; index < copies.size; ++index)
          copyRows(copies.to[index], source.column(event, copies, index), copies.rowSize[index],
                   to.part(blockIdx.y, gridDim.y), [=](unsigned row) { return row - to.first + from.first; });
        next = to.end;
        if (writesOffsets)
          offsets[event + 1] = next;
      }
    }

    template <class Source>
    void concatenate(
        hipStream_t stream, Source source, RowPartition const& bound, ColumnCopies const& copies, unsigned* offsets) {
      dim3 const blocks(std::min(bound.events, launchSizes().blocks), blocksFor(bound.capacity / bound.events));
      start(concatenateKernel<Source>, blocks, stream, source, bound.events, copies, offsets);
    }

    __device__ Range tileOf(device::Rows const& rows) { return Range{0, rows.size()}.part(blockIdx.x, gridDim.x); }

    __device__ unsigned countKept(bool const* keep, Range rows) {
      unsigned kept = 0;
      for (unsigned row = rows.first; row < rows.end; ++row)
        kept += keep[row] ? 1 : 0;
      return kept;
    }

    __global__ void countKernel(bool const* keep, device::Rows rows, unsigned* keptInTile) {
      unsigned const kept = sumOverBlock(countKept(keep, tileOf(rows).part(threadIdx.x, blockDim.x))).total;
      if (threadIdx.x == 0)
        keptInTile[blockIdx.x] = kept;
    }

    /// Each block takes a tile of rows, whatever events they belong to. `picked` gets the source of each row.
    __global__ void selectKernel(bool const* keep,
                                 device::Rows rows,
                                 unsigned const* keptInTile,
                                 unsigned* picked,
                                 ColumnCopies copies,
                                 unsigned* offsets) {
      unsigned earlier = 0;
      for (unsigned tile = threadIdx.x; tile < blockIdx.x; tile += blockDim.x)
        earlier += keptInTile[tile];
      unsigned const first = sumOverBlock(earlier).total;

      Range const tile = tileOf(rows), own = tile.part(threadIdx.x, blockDim.x);
      auto const kept = sumOverBlock(countKept(keep, own));
      for (unsigned row = own.first, next = first + kept.before; row < own.end; ++row)
        if (keep[row])
          picked[next++] = row;
      meet();

      for (unsigned index = 0; index < copies.size; ++index)
        copyRows(copies.to[index], copies.from[index], copies.rowSize[index], {first, first + kept.total},
                 [=](unsigned row) { return picked[row]; });

      // The last tile also has the events that begin where the rows end.
      bool const isLast = blockIdx.x + 1 == gridDim.x;
      for (unsigned event = threadIdx.x; event <= rows.events(); event += blockDim.x)
        if (unsigned const begin = rows.offset(event); begin >= tile.first && (begin < tile.end || isLast))
          offsets[event] = first + countBelow(picked + first, kept.total, begin);
    }

  }  // namespace

  void copyToHost(hipStream_t stream, CopiesToHost const& copies) {
    start(copyToHostKernel, std::min(launchSizes().blocks, 32U), stream, copies, nullptr, 0);
  }

  void copyToHostAndMark(hipStream_t stream, CopiesToHost const& copies, Ticket* finished, Ticket ticket) {
    start(copyToHostKernel, 1, stream, copies, finished, ticket);
  }

  void scanCounts(hipStream_t stream, unsigned const* counts, unsigned events, unsigned* offsets, CountsTotal* total) {
    start(scanKernel, blocksFor(events), stream, counts, events, offsets, total);
  }

  void gatherPieces(hipStream_t stream,
                    Piece const* pieces,
                    RowPartition const& bound,
                    ColumnCopies const& copies,
                    unsigned* offsets) {
    concatenate(stream, Pieces{pieces}, bound, copies, offsets);
  }

  void copyFirstRows(hipStream_t stream,
                     unsigned const* counts,
                     RowPartition const& bound,
                     ColumnCopies const& copies,
                     unsigned* offsets) {
    concatenate(stream, FirstRows{device::Rows(bound), counts}, bound, copies, offsets);
  }

  std::size_t selectionWorkspace(RowPartition const& bound) {
    return std::size_t{blocksFor(bound.capacity)} + bound.capacity;
  }

  void copySelected(hipStream_t stream,
                    bool const* keep,
                    RowPartition const& bound,
                    ColumnCopies const& copies,
                    unsigned* offsets,
                    unsigned* workspace) {
    unsigned const tiles = blocksFor(bound.capacity);
    if (tiles > 1 && copies.first == 0)
      start(countKernel, tiles, stream, keep, device::Rows(bound), workspace);
    start(selectKernel, tiles, stream, keep, device::Rows(bound), workspace, workspace + tiles, copies, offsets);
  }

}  // namespace septum::internal::offload
