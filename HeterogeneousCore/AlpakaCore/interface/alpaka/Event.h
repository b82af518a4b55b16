#pragma once

#include <memory>
#include <utility>

#include "FWCore/Framework/interface/Event.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/Tokens.h"

namespace ALPAKA_ACCELERATOR_NAMESPACE::device {

  /// An event, as a portable module sees it. A device product may be used only by work in this event's queue.
  class Event {
  public:
    Event(::edm::Event& event, ::septum::internal::portable::Call& call) : event_(event), call_(call) {}
    Event(Event const&) = delete;
    Event& operator=(Event const&) = delete;

    operator ::edm::Event const&() const { return event_; }
    ::edm::EventID const& id() const { return event_.id(); }
    ::edm::StreamID streamID() const { return event_.streamID(); }

    Device device() const { return call_.device(); }
    Queue& queue() const { return call_.queue(); }

    template <class T>
    T const& get(::edm::EDGetTokenT<T> const& token) const {
      return event_.get(token);
    }
    template <class T>
    T const& get(EDGetToken<T> const& token) const {
      return *getHandle(token);
    }

    template <class T>
    ::edm::Handle<T> getHandle(::edm::EDGetTokenT<T> const& token) const {
      return event_.getHandle(token);
    }
    template <class T>
    ::edm::Handle<T> getHandle(EDGetToken<T> const& token) const {
      return ::septum::internal::portable::getDeviceProduct<T>(call_, event_, token.underlyingToken());
    }

    template <class T, class... Arguments>
    ::edm::OrphanHandle<T> emplace(::edm::EDPutTokenT<T> const& token, Arguments&&... arguments) {
      return event_.emplace(token, std::forward<Arguments>(arguments)...);
    }
    template <class T, class... Arguments>
    void emplace(EDPutToken<T> const& token, Arguments&&... arguments) {
      ::septum::internal::portable::putDeviceProduct<T>(call_, event_, token.underlyingToken(),
                                                        std::forward<Arguments>(arguments)...);
    }

    template <class T>
    ::edm::OrphanHandle<T> put(::edm::EDPutTokenT<T> const& token, std::unique_ptr<T> product) {
      return event_.put(token, std::move(product));
    }
    template <class T>
    void put(EDPutToken<T> const& token, std::unique_ptr<T> product) {
      if (!product)
        throw ::edm::Exception(::edm::errors::NullPointerError) << "put() was given a null pointer.";
      emplace(token, std::move(*product));
    }

  private:
    ::edm::Event& event_;
    ::septum::internal::portable::Call& call_;
  };

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE::device
