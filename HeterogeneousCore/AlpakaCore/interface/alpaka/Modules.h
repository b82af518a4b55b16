#pragma once

#include "HeterogeneousCore/AlpakaCore/interface/alpaka/detail/Roles.h"

// The bases of portable modules. `produce` queues its work in `event.queue()`, and returns without waiting for it.
namespace ALPAKA_ACCELERATOR_NAMESPACE::global {

  /// One object for the job, entered by many events at once.
  template <class... Abilities>
  class EDProducer : public ::septum::internal::portable::PortableProducer<
                         ::septum::internal::GlobalBase<::septum::internal::portable::GlobalRole, Abilities...>,
                         Abilities...> {
  protected:
    EDProducer() = default;
    explicit EDProducer(::edm::ParameterSet const&) {}
  };

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE::global

namespace ALPAKA_ACCELERATOR_NAMESPACE::stream {

  /// One object for each stream.
  template <class... Abilities>
  class EDProducer
      : public ::septum::internal::portable::StreamProducer<::septum::internal::portable::StreamRole, Abilities...> {
  protected:
    EDProducer() = default;
    explicit EDProducer(::edm::ParameterSet const&) {}
  };

  /// Its `produce` is called, with the same queue, once the work that `acquire` has queued has ended.
  template <class... Abilities>
  class SynchronizingEDProducer
      : public ::septum::internal::portable::StreamProducer<::septum::internal::portable::SynchronizingRole,
                                                            Abilities...> {
  protected:
    SynchronizingEDProducer() = default;
    explicit SynchronizingEDProducer(::edm::ParameterSet const&) {}
  };

  /// All events of a stream get one queue, as do `beginStream` and `endStream`.
  template <class... Abilities>
  class FixedQueueEDProducer
      : public ::septum::internal::portable::WithFixedQueue<
            ::septum::internal::portable::StreamProducer<::septum::internal::portable::StreamRole, Abilities...>> {
  protected:
    FixedQueueEDProducer() = default;
    explicit FixedQueueEDProducer(::edm::ParameterSet const&) {}
  };

  /// Has both `acquire` and a fixed queue.
  template <class... Abilities>
  class SynchronizingFixedQueueEDProducer
      : public ::septum::internal::portable::WithFixedQueue<
            ::septum::internal::portable::StreamProducer<::septum::internal::portable::SynchronizingRole,
                                                         Abilities...>> {
  protected:
    SynchronizingFixedQueueEDProducer() = default;
    explicit SynchronizingFixedQueueEDProducer(::edm::ParameterSet const&) {}
  };

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE::stream
