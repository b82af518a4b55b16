#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "FWCore/Engine/interface/StagedModule.h"
#include "FWCore/Framework/interface/detail/ModuleClass.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/detail/Backend.h"

namespace septum::internal::portable {
  class GpuCall;
}
namespace septum::internal::offload {
  class LastTickets;
}

// A portable module on a GPU. Its methods are called where the scheduler calls `acquire`, so that the event can wait
// for the device after each without holding a thread. SerialCall.h has the same names.
namespace SEPTUM_PORTABLE_NAMESPACE {

  /// An output that is a copy of another, on the other side. It is made only if something reads it.
  struct ImplicitCopy {
    unsigned original, copy;
    /// Queues the copy, and constructs its result at `place`, or with `new` if that is null.
    void* (*start)(own::Queue& queue, void const* original, GpuCall& call, void* place);
    /// Null unless it goes to the host. Called once it has arrived.
    void (*finish)(void* copy);
  };

  /// What one copy of a module keeps for its calls.
  struct Wiring {
    explicit Wiring(Declarations const& module);

    unsigned deviceOf(edm::StreamID stream) const;
    own::Queue newQueue(edm::StreamID stream) const { return newQueue(deviceOf(stream), stream); }
    own::Queue newQueue(unsigned device, edm::StreamID stream) const;

    Declarations const& declared;
    std::shared_ptr<offload::Devices> const devices;
    offload::LastTickets& lastTickets;
    std::vector<ImplicitCopy> copies;
    bool synchronizes = false;
    std::optional<own::Queue> fixedQueue;
  };

  using Call = GpuCall;
  using Method = void (*)(edm::EDConsumerBase&, Call&, edm::Event&, edm::EventSetup const&);

}  // namespace SEPTUM_PORTABLE_NAMESPACE

namespace septum::internal::portable {

  /// One module's work for one event. It lives as long as the event's products.
  class GpuCall {
  public:
    GpuCall(Wiring const& wiring, edm::Event const& event);

    own::Device device() const { return own::Device(static_cast<int>(device_)); }
    own::Queue& queue();
    Declarations const& declared() const { return wiring_.declared; }
    offload::Devices& devices() const { return *wiring_.devices; }
    /// Orders this call's work after that of a call which has returned.
    void await(GpuCall& maker);

    /// Null until the module has been started for this event.
    static GpuCall* find(Declarations const& module, edm::Event const& event);
    /// Calls the module's next method, and keeps the holder for as long as what follows must wait for the device.
    static void advance(edm::EDConsumerBase& module,
                        Wiring const& wiring,
                        Method acquire,
                        Method produce,
                        edm::Event const& event,
                        edm::EventSetup const& setup,
                        edm::WaitingTaskHolder holder);
    void finishCopies(edm::Event const& event) const;

    bool hasProduced() const { return hasProduced_; }
    /// Whether that output lies on the device, where its readers are ordered by their queues.
    bool hasPutOnDevice(unsigned cell) const;
    bool hasWorkLeft() const;
    void holdUntilEnded(edm::WaitingTaskHolder holder) const;

  private:
    /// Says whether any goes to the host.
    bool startCopies(edm::Event& event);
    void noteQueuedWork();
    std::exception_ptr abandon();

    Wiring const& wiring_;
    edm::StreamID const stream_;
    unsigned const device_;
    std::optional<own::Queue> queue_;
    /// Of the mark that follows all that has been queued. It is issued only if the host has to wait for it.
    std::uint64_t ticket_ = 0;
    bool hasProduced_ = false;
    std::atomic<bool> isQueueTaken_;
  };

}  // namespace septum::internal::portable

namespace SEPTUM_PORTABLE_NAMESPACE {

  class Scheduled : public StagedModule {
  protected:
    ~Scheduled() = default;

  private:
    virtual Declarations const& septumDeclarations() const = 0;

    bool mayLeaveWork() const final { return true; }
    bool hasWorkLeft(edm::Event const& event) const final;
    void awaitWorkLeft(edm::Event const& event, edm::WaitingTaskHolder holder) const final;
    bool acquiresAgain(edm::Event const& event) const final;
    bool hasPutEarly(edm::Event const& event, unsigned cell) const final;
  };

  /// Tells the scheduler how to call a module of that role. `acquire` may be null.
  template <class Role, Method acquire, Method produce>
  constexpr void describeCalls(ModuleClass& type) {
    type.isOnDevice = true;
    type.acquire = [](edm::EDConsumerBase& module, edm::Event const& event, edm::EventSetup const& setup,
                      edm::WaitingTaskHolder holder) {
      Call::advance(module, wiringOf(static_cast<Role&>(module)), acquire, produce, event, setup, std::move(holder));
    };
    type.process = [](edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const&) {
      Call::find(declarationsOf(module), event)->finishCopies(event);
      putBackend(static_cast<Role&>(module), event);
      return true;
    };
  }

}  // namespace SEPTUM_PORTABLE_NAMESPACE
