#include "HeterogeneousCore/Device/interface/Queue.h"

#include <limits>

#include "HeterogeneousCore/Device/src/Call.h"
#include "HeterogeneousCore/Device/src/Regroup.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::device {

  namespace offload = internal::offload;
  using offload::DeviceTable, offload::Lifetime, offload::QueuedWork;

  namespace {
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
      call.refuseSecondPut(index);
      call.outputs[index] = &make(*wiring.outputs[index].layout);
      return call.outputs[index]->view();
    }

    /// Saturates, so that the allocator refuses it.
    std::size_t bytesOf(std::size_t count, std::size_t elementSize) {
      std::size_t bytes = 0;
      return __builtin_mul_overflow(count, elementSize, &bytes) ? std::numeric_limits<std::size_t>::max() : bytes;
    }
  }  // namespace

  unsigned Queue::events() const { return static_cast<unsigned>(call_.batch_.size()); }

  edm::Event Queue::event(unsigned index) const { return call_.batch_.event(index); }

  Batch const& Queue::batch() const { return call_.batch_; }

  edm::EventSetup const& Queue::setup() const { return call_.batch_.setup(); }

  Queue::UntypedView Queue::readTable(Port port) { return call_.inputs_[indexOf(port, call_.wiring_)].view(); }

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

  void Queue::putWhenCounted(
      Port port, unsigned const* counts, void const* fill, Grid const& grid, offload::FillArguments arguments) {
    unsigned const index = indexOf(port, call_.wiring_);
    call_.launched_->refuseSecondPut(index);
    QueuedWork& work = call_.work();
    unsigned* const offsets = work.allocateOffsets(events());
    auto* const total = static_cast<offload::CountsTotal*>(
        work.allocate(sizeof(offload::CountsTotal), Lifetime::Call, Memory::pinnedHost));
    // Now, since later kernels may write other things to the counts.
    offload::scanCounts(work.stream.handle, counts, events(), offsets, total);
    call_.launched_->countedOutputs.push_back(
        {index, offsets, total, {fill, grid, ++call_.launches_}, std::move(arguments)});
  }

  Rows Queue::rowsPerEvent(std::size_t count) { return Rows(QueuedWork::evenPartition(events(), count)); }

  Rows Queue::rowsCounted(std::vector<std::size_t> const& counts) {
    return Rows(call_.launched_->partitionBy(counts.data()));
  }

  Queue::UntypedView Queue::scratchTable(internal::TableLayout const& layout, RowPartition const& partition) {
    return call_.work().allocateTable(layout, partition, Lifetime::Call).view();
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
    call_.launched_->launch({kernel, grid, ++call_.launches_}, arguments);
  }

  Queue::operator hipStream_t() {
    // What the thread's last error says at the end of the call is then the module's own.
    if (!std::exchange(call_.hasLentStream_, true))
      static_cast<void>(hipGetLastError());
    return call_.work().stream.handle;
  }

}  // namespace septum::device
