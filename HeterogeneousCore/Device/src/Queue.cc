#include "HeterogeneousCore/Device/interface/Queue.h"

#include <algorithm>
#include <limits>

#include "HeterogeneousCore/Device/src/Call.h"
#include "HeterogeneousCore/Device/src/Regroup.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::device {

  namespace offload = internal::offload;
  using offload::DeviceTable, offload::Lifetime, offload::QueuedWork;

  namespace {
    offload::UntypedView viewOf(DeviceTable const& table) { return {table.columns.data(), table.knownPartition()}; }

    unsigned indexOf(offload::Port port, offload::Wiring const& wiring) {
      if (port.module != &wiring)
        throw cms::Exception("BadToken") << "The Input or Output belongs to another module.";
      return port.index;
    }

    /// Puts the table that `make` returns, given its layout.
    template <class Make>
    offload::UntypedView putMade(offload::Port port,
                                 offload::Wiring const& wiring,
                                 offload::LaunchedCall& call,
                                 Make make) {
      unsigned const index = indexOf(port, wiring);
      internal::TableLayout const& layout = *wiring.outputs[index].layout;
      if (call.outputs[index])
        throw edm::Exception(edm::errors::InsertFailure) << "An Output<" << layout.name << "> is put twice.";
      call.outputs[index] = &make(layout);
      return viewOf(*call.outputs[index]);
    }

    /// Saturates, so that the allocator refuses it.
    std::size_t bytesOf(std::size_t count, std::size_t elementSize) {
      std::size_t bytes = 0;
      return __builtin_mul_overflow(count, elementSize, &bytes) ? std::numeric_limits<std::size_t>::max() : bytes;
    }

    std::string describeDimensions(dim3 size) {
      return std::to_string(size.x) + " x " + std::to_string(size.y) + " x " + std::to_string(size.z);
    }
  }  // namespace

  Grid Grid::over(std::size_t count) {
#ifdef SEPTUM_BACKEND_CPU
    // A thread with many elements is a plain loop, which the compiler can vectorize.
    constexpr std::size_t threads = 1, elementsInBlock = 4096;
#else
    constexpr std::size_t threads = 256, elementsInBlock = threads;
#endif
    constexpr std::size_t mostBlocks = 4096;
    // Never none: what a kernel does for an empty event must not depend on whether others in its batch have rows.
    std::size_t const blocks = count == 0 ? 1 : std::min((count - 1) / elementsInBlock + 1, mostBlocks);
    return {.blocks = static_cast<unsigned>(blocks), .threads = threads};
  }

  unsigned Queue::events() const { return static_cast<unsigned>(call_.batch_.size()); }

  edm::Event Queue::event(unsigned index) const { return call_.batch_.event(index); }

  Batch const& Queue::batch() const { return call_.batch_; }

  edm::EventSetup const& Queue::setup() const { return call_.batch_.setup(); }

  Queue::UntypedView Queue::readTable(Port port) { return viewOf(call_.inputs_[indexOf(port, call_.wiring_)]); }

  Queue::UntypedView Queue::readConstantTable(internal::ConditionRequest const& request,
                                              void const* table,
                                              internal::TableLayout const& layout) {
    internal::UntypedRows const rows = layout.rows(table);
    RowPartition const partition = QueuedWork::evenPartition(1, rows.size);
    return {call_.transfer_.constantColumns(call_.work(), request, layout, rows), partition};
  }

  void const* Queue::readConstantBytes(internal::ConditionRequest const& request, void const* data, std::size_t bytes) {
    return call_.transfer_.constantBytes(call_.work(), request, data, bytes);
  }

  Queue::UntypedView Queue::putTable(Port port, RowPartition const& partition) {
    return putMade(port, call_.wiring_, *call_.launched_, [&](auto const& layout) -> auto& {
      return call_.work().allocateTable(layout, partition, Lifetime::Events);
    });
  }

  Queue::UntypedView Queue::putSelection(Port port, UntypedView const& from, bool const* keep) {
    return putMade(port, call_.wiring_, *call_.launched_, [&](auto const& layout) -> auto& {
      DeviceTable& table = selectRows(call_.work(), layout, from, keep);
      call_.transfer_.learnOffsets(call_.work(), table);
      return table;
    });
  }

  Queue::UntypedView Queue::putFirstRows(Port port, UntypedView const& from, unsigned const* counts) {
    return putMade(port, call_.wiring_, *call_.launched_, [&](auto const& layout) -> auto& {
      DeviceTable& table = takeFirstRows(call_.work(), layout, from, counts);
      call_.transfer_.learnOffsets(call_.work(), table);
      return table;
    });
  }

  Rows Queue::rowsPerEvent(std::size_t count) { return Rows(QueuedWork::evenPartition(events(), count)); }

  Rows Queue::rowsCounted(std::vector<std::size_t> const& counts) {
    QueuedWork& work = call_.work();
    RowPartition partition = work.partitionOf(events(), [&](unsigned event) { return counts[event]; });
    if (partition.limits)
      partition.offsets = static_cast<unsigned const*>(
          call_.transfer_.uploadBytes(work, partition.limits, (events() + 1) * sizeof(unsigned), Lifetime::Events));
    return Rows(partition);
  }

  Queue::UntypedView Queue::scratchTable(internal::TableLayout const& layout, RowPartition const& partition) {
    return viewOf(call_.work().allocateTable(layout, partition, Lifetime::Call));
  }

  void* Queue::allocate(std::size_t count, std::size_t elementSize, bool isZeroed) {
    QueuedWork& work = call_.work();
    std::size_t const bytes = bytesOf(count, elementSize);
    void* const data = work.allocate(bytes, Lifetime::Call);
    if (isZeroed && bytes != 0)
      call_.transfer_.fillWithZeros(work, data, bytes);
    return data;
  }

  void const* Queue::uploadBytes(void const* values, std::size_t count, std::size_t elementSize) {
    return call_.transfer_.uploadBytes(call_.work(), values, bytesOf(count, elementSize), Lifetime::Call);
  }

  void Queue::launchUntyped(void const* kernel, Grid const& grid, void** arguments) {
    QueuedWork& work = call_.work();
    unsigned const number = ++call_.launches_;
    if (grid.blocks.x == 0 || grid.blocks.y == 0 || grid.blocks.z == 0)
      return;
    hipError_t const result =
        hipLaunchKernel(kernel, grid.blocks, grid.threads, arguments, grid.sharedBytes, work.stream.handle);
    if (result != hipSuccess)
      throw cms::Exception("LaunchFailure")
          << "Launch " << number << " of this call is refused with " << hipGetErrorName(result) << ". It has "
          << describeDimensions(grid.blocks) << " blocks of " << describeDimensions(grid.threads) << " threads, and "
          << grid.sharedBytes << " bytes of dynamic shared memory.";
    if (call_.waitsAtOnce_) {
      call_.awaitedLaunch_ = number;
      work.wait();
      call_.awaitedLaunch_ = 0;
    }
  }

  Queue::operator hipStream_t() {
    // What the thread's last error says at the end of the call is then the module's own.
    if (!std::exchange(call_.hasLentStream_, true))
      static_cast<void>(hipGetLastError());
    return call_.work().stream.handle;
  }

}  // namespace septum::device
