#pragma once

#include "FWCore/Framework/interface/EventSetup.h"
#include "FWCore/Framework/interface/EventSetupRecord.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/Tokens.h"

namespace ALPAKA_ACCELERATOR_NAMESPACE::device {

  /// The conditions, as a portable module sees them. Those on the device are complete, so any queue may use them.
  class EventSetup {
  public:
    EventSetup(::edm::EventSetup const& setup, Device const& device) : setup_(setup), device_(device) {}

    operator ::edm::EventSetup const&() const { return setup_; }

    template <class T, class TRecord>
    ::edm::ESHandle<T> getHandle(::edm::ESGetToken<T, TRecord> const& token) const {
      return setup_.getHandle(token);
    }
    template <class T, class TRecord>
    ::edm::ESHandle<T> getHandle(ESGetToken<T, TRecord> const& token) const {
      return ::septum::internal::portable::getDeviceCondition<T>(device_, setup_, token.underlyingToken());
    }
    auto getTransientHandle(auto const& token) const { return getHandle(token); }
    auto const& getData(auto const& token) const { return *getHandle(token); }

  private:
    ::edm::EventSetup const& setup_;
    Device device_;
  };

  /// A record, as an ESProducer sees it that makes data on one device.
  template <class TRecord>
  class Record {
  public:
    Record(TRecord const& record, Queue& queue) : record_(record), queue_(queue) {}

    /// The data is complete once the work in it has ended.
    Queue& queue() const { return queue_; }

    template <class T, class From>
    ::edm::ESHandle<T> getHandle(::edm::ESGetToken<T, From> const& token) const {
      return record_.getHandle(token);
    }
    template <class T, class From>
    ::edm::ESHandle<T> getHandle(ESGetToken<T, From> const& token) const {
      return ::septum::internal::portable::getDeviceCondition<T>(::alpaka::getDev(queue_), record_,
                                                                 token.underlyingToken());
    }
    auto getTransientHandle(auto const& token) const { return getHandle(token); }
    auto const& get(auto const& token) const { return *getHandle(token); }

  private:
    TRecord const& record_;
    Queue& queue_;
  };

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE::device
