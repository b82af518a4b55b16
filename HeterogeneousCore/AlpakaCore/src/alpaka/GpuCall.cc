#include "HeterogeneousCore/AlpakaCore/interface/alpaka/detail/Backend.h"

#ifdef SEPTUM_ALPAKA_GPU

#include <algorithm>

#include "FWCore/Engine/interface/UntypedAccess.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/detail/GpuCall.h"
#include "HeterogeneousCore/Device/interface/detail/Devices.h"

namespace SEPTUM_PORTABLE_NAMESPACE {

  Wiring::Wiring(Declarations const& module)
      : declared(module),
        devices(offload::sharedDevices()),
        lastTickets(devices->addModule(module.description().moduleLabel())) {}

  unsigned Wiring::deviceOf(edm::StreamID stream) const { return stream.value() % devices->count(); }

  // The queues of one event share a stream of the device, so that making one wait for another costs nothing.
  own::Queue Wiring::newQueue(unsigned device, edm::StreamID stream) const {
    return {devices, devices->stream(device, stream.value() / devices->count())};
  }

  bool Scheduled::hasWorkLeft(edm::Event const& event) const {
    Call const* const call = Call::find(septumDeclarations(), event);
    return call && call->hasWorkLeft();
  }

  void Scheduled::awaitWorkLeft(edm::Event const& event, edm::WaitingTaskHolder holder) const {
    Call::find(septumDeclarations(), event)->holdUntilEnded(std::move(holder));
  }

  bool Scheduled::acquiresAgain(edm::Event const& event) const {
    return !Call::find(septumDeclarations(), event)->hasProduced();
  }

  bool Scheduled::hasPutEarly(edm::Event const& event, unsigned cell) const {
    return Call::find(septumDeclarations(), event)->hasPutOnDevice(cell);
  }

}  // namespace SEPTUM_PORTABLE_NAMESPACE

namespace septum::internal::portable {

  namespace {
    /// An event may come back from a batch on another stream, but its products stay on the device where it began.
    unsigned deviceOfEvent(Wiring const& wiring, edm::Event const& event) {
      if (wiring.devices->count() == 1)
        return 0;
      void const* known = storeOf(event).findExtra(wiring.devices.get());
      if (!known)
        known = storeOf(event).keepExtra(wiring.devices.get(),
                                         std::make_shared<unsigned>(wiring.deviceOf(event.streamID())));
      return *static_cast<unsigned const*>(known);
    }

    void const* outputOf(Wiring const& wiring, edm::Event const& event, unsigned index) {
      return storeOf(event).cells[wiring.declared.ports().outputs[index].cell];
    }
  }  // namespace

  GpuCall::GpuCall(Wiring const& wiring, edm::Event const& event)
      : wiring_(wiring),
        stream_(event.streamID()),
        device_(deviceOfEvent(wiring, event)),
        queue_(wiring.fixedQueue),
        isQueueTaken_(queue_.has_value()) {
    if (queue_ && queue_->device() != device())
      throw edm::Exception(edm::errors::UnimplementedFeature)
          << "With several GPUs, a module with a fixed queue cannot come after a batched module.";
  }

  own::Queue& GpuCall::queue() {
    if (!queue_)
      queue_ = wiring_.newQueue(device_, stream_);
    return *queue_;
  }

  void GpuCall::await(GpuCall& maker) {
    if (!maker.queue_)
      return;
    if (!queue_ && !maker.isQueueTaken_.exchange(true))
      queue_ = maker.queue_;
    else
      queue().deviceStream().follow(maker.queue_->deviceStream(), maker.ticket_);
  }

  GpuCall* GpuCall::find(Declarations const& module, edm::Event const& event) {
    return static_cast<GpuCall*>(const_cast<void*>(storeOf(event).findExtra(&module)));
  }

  void GpuCall::advance(edm::EDConsumerBase& module,
                        Wiring const& wiring,
                        Method acquire,
                        Method produce,
                        edm::Event const& event,
                        edm::EventSetup const& setup,
                        edm::WaitingTaskHolder holder) {
    GpuCall* call = acquire ? find(wiring.declared, event) : nullptr;
    bool const isAcquire = acquire && !call;
    if (!call) {
      auto made = std::make_shared<GpuCall>(wiring, event);
      call = made.get();
      storeOf(event).keepExtra(&wiring.declared, std::move(made));
    }

    edm::Event writable(storeOf(event), wiring.declared.ports());
    bool isAwaited = isAcquire;
    try {
      DeviceScope const scope(static_cast<int>(call->device_));
      if (isAcquire) {
        acquire(module, *call, writable, setup);
      } else {
        produce(module, *call, writable, setup);
        isAwaited = call->startCopies(writable);
        call->hasProduced_ = true;
      }
      call->noteQueuedWork();
    } catch (...) {
      std::rethrow_exception(call->abandon());
    }
    if (isAwaited && call->hasWorkLeft())
      call->holdUntilEnded(std::move(holder));
  }

  bool GpuCall::startCopies(edm::Event& event) {
    bool goesToHost = false;
    for (ImplicitCopy const& each : wiring_.copies) {
      void const* const original = outputOf(wiring_, event, each.original);
      if (!original || wiring_.declared.outputs()[each.copy].record().readers == 0)
        continue;
      UntypedAccess(event).put(each.copy, [&](void* place) { return each.start(queue(), original, *this, place); });
      queue_->deviceStream().count(each.finish ? offload::downloads : offload::uploads);
      goesToHost |= each.finish != nullptr;
    }
    return goesToHost;
  }

  void GpuCall::finishCopies(edm::Event const& event) const {
    for (ImplicitCopy const& each : wiring_.copies)
      if (void const* const copy = outputOf(wiring_, event, each.copy); copy && each.finish)
        each.finish(const_cast<void*>(copy));
  }

  void GpuCall::noteQueuedWork() {
    if (!queue_)
      return;
    offload::DeviceStream& stream = queue_->deviceStream();
    stream.count(offload::calls);
    ticket_ = stream.nextTicket();
    wiring_.lastTickets.note(stream, ticket_);
    if (wiring_.synchronizes)
      queue_->wait();
  }

  // What has been queued may use the module's products, which are about to be erased. Failures are rare enough to
  // block.
  std::exception_ptr GpuCall::abandon() {
    if (!queue_)
      return std::current_exception();
    offload::DeviceStream& stream = queue_->deviceStream();
    wiring_.lastTickets.note(stream, ticket_ = stream.nextTicket());
    static_cast<void>(hipStreamSynchronize(stream.handle));
    std::string const label = wiring_.declared.description().moduleLabel();
    return wiring_.devices->explain(stream, std::current_exception(),
                                    wiring_.devices->settings.isSynchronous ? "module '" + label + "'" : "");
  }

  bool GpuCall::hasPutOnDevice(unsigned cell) const {
    return hasProduced_ && std::ranges::any_of(wiring_.copies, [&](ImplicitCopy const& each) {
             return wiring_.declared.ports().outputs[each.finish ? each.original : each.copy].cell == cell;
           });
  }

  bool GpuCall::hasWorkLeft() const { return queue_ && !queue_->deviceStream().hasFinished(ticket_); }

  void GpuCall::holdUntilEnded(edm::WaitingTaskHolder holder) const {
    offload::Devices& devices = *wiring_.devices;
    offload::DeviceStream& stream = queue_->deviceStream();
    try {
      DeviceScope const scope(stream.device);
      stream.markUpTo(ticket_);
      stream.whenFinished(ticket_, [&devices, &stream, holder](std::exception_ptr const& error) mutable {
        holder.doneWaiting(error ? devices.explain(stream, error) : nullptr);
      });
    } catch (...) {
      holder.doneWaiting(devices.explain(stream, std::current_exception()));
    }
  }

}  // namespace septum::internal::portable

#endif
