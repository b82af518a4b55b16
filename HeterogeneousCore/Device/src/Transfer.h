#pragma once

#include <atomic>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "FWCore/Framework/interface/detail/ConditionRequest.h"
#include "HeterogeneousCore/Device/src/HostTables.h"
#include "HeterogeneousCore/Device/src/QueuedWork.h"
#include "HeterogeneousCore/Device/src/Timeline.h"

namespace septum::internal::offload {

  /// What the choice of a call's stream may depend on.
  struct CallOrigin {
    /// An input that is on a device already; null if there is none.
    DeviceTable const* input;
    std::size_t events;
    /// Null if the module takes batches.
    ProductStore const* singleEvent;
    /// The module's count of its batches.
    std::atomic<std::uint64_t>& batches;
    /// As in its Wiring.
    std::optional<unsigned> onlyStream;
  };

  /// An output that host modules read.
  struct HostOutput {
    DeviceTable* table;
    decltype(TableLayout::borrow) borrow;
    ProductPlace place;
    bool isInStore;
    /// On the host.
    std::vector<void const*> columns = {};
  };

  /// How data get to kernels and back: all that differs between the host and a device with memory of its own.
  class Transfer {
  public:
    virtual ~Transfer() = default;

    /// Whether a module's thread waits for each kernel, so that its work has ended when its call returns.
    virtual bool waitsAtOnce() const = 0;
    /// Whether what `upload` makes lasts as long as its events, and is worth passing on to other modules.
    virtual bool sharesUploads() const = 0;

    virtual DeviceStream& chooseStream(CallOrigin const& origin) = 0;
    virtual std::shared_ptr<Timeline> startTimeline(Timeline::Subject const& subject) = 0;

    // To kernels.

    /// Sets each one's `joined`.
    virtual void upload(QueuedWork& work, std::span<HostTables> inputs) = 0;
    /// A copy for the work's own kernels, or for as long as its events.
    virtual void* uploadBytes(QueuedWork& work, void const* data, std::size_t bytes, Lifetime lifetime) = 0;
    /// One table of these events, which may lie in any tables on any devices.
    virtual DeviceTable const& gather(QueuedWork& work, std::vector<EventSlice> const& slices) = 0;
    virtual void fillWithZeros(QueuedWork& work, void* data, std::size_t bytes) = 0;

    // EventSetup data, which outlive the work.
    virtual void const* const* constantColumns(QueuedWork&,
                                               ConditionRequest const&,
                                               TableLayout const&,
                                               UntypedRows) = 0;
    virtual void const* constantBytes(QueuedWork&, ConditionRequest const&, void const* data, std::size_t bytes) = 0;

    // From kernels.

    /// Makes the partition of a table exact, if the host can read the offsets that a kernel writes with no delay.
    virtual void learnOffsets(QueuedWork& work, DeviceTable& table) = 0;
    /// A copy on the host, for the work's own use. It may be read once what has been queued so far has ended.
    virtual void const* downloadBytes(QueuedWork& work, void const* data, std::size_t bytes) = 0;
    /// Sets each output's columns, and turns a filter's `verdicts` into the host's. All may be read
    /// once the stream has finished the ticket that it returns.
    virtual Ticket download(QueuedWork& work, std::span<HostOutput> outputs, std::span<bool const>& verdicts) = 0;

    Devices devices;
  };

}  // namespace septum::internal::offload
