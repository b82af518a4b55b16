#pragma once

#include <optional>

#include "FWCore/Framework/interface/detail/ModuleClass.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/detail/Backend.h"
#include "HeterogeneousCore/AlpakaInterface/interface/host.h"

// On the serial back end all work is done at once, so a portable module is an ordinary one. GpuCall.h has the same
// names.
namespace SEPTUM_PORTABLE_NAMESPACE {

  /// What one copy of a module keeps for its calls.
  struct Wiring {
    explicit Wiring(Declarations const& /*declared*/) {}

    static own::Queue newQueue(edm::StreamID) { return own::Queue(::cms::alpakatools::host()); }

    bool synchronizes = false;
    std::optional<own::Queue> fixedQueue;
  };

  /// One module's work for one event.
  class Call {
  public:
    explicit Call(Wiring const& wiring) : queue_(wiring.fixedQueue) {}

    own::Device device() const { return ::cms::alpakatools::host(); }
    own::Queue& queue() { return queue_ ? *queue_ : queue_.emplace(device()); }

  private:
    std::optional<own::Queue> queue_;
  };

  class Scheduled {};

  using Method = void (*)(edm::EDConsumerBase&, Call&, edm::Event&, edm::EventSetup const&);

  /// Tells the scheduler how to call a module of that role. `acquire` may be null.
  template <class Role, Method acquire, Method produce>
  constexpr void describeCalls(ModuleClass& type) {
    type.process = [](edm::EDConsumerBase& module, edm::Event& event, edm::EventSetup const& setup) {
      Call call(wiringOf(static_cast<Role&>(module)));
      if constexpr (Role::septumAcquires)
        acquire(module, call, event, setup);
      produce(module, call, event, setup);
      putBackend(static_cast<Role&>(module), event);
      return true;
    };
  }

}  // namespace SEPTUM_PORTABLE_NAMESPACE
