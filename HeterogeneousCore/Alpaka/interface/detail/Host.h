#pragma once

#include <unistd.h>

#include <cstddef>
#include <memory>
#include <string>

#include "HeterogeneousCore/Alpaka/interface/detail/Traits.h"

// The host as a device. Its queues do all work at once, so nothing is ever waited for.
namespace alpaka {

  class DevCpu;
  class QueueCpuBlocking;
  class QueueCpuNonBlocking;
  class EventCpu;

  namespace detail {
    /// The first element's address, which also keeps the memory alive.
    using Memory = std::shared_ptr<void>;

    inline constexpr std::size_t hostAlignment = 128;

    inline Memory allocatePageable(std::size_t bytes) {
      // Aligned by hand, since the C library's aligned allocation is several times slower.
      std::size_t room = bytes + hostAlignment;
      auto const block = std::make_shared_for_overwrite<std::byte[]>(room);
      void* start = block.get();
      return {block, std::align(hostAlignment, bytes, start, room)};
    }
  }  // namespace detail

  struct PlatformCpu : detail::PlatformKind {
    using DeviceType = DevCpu;

    static std::size_t deviceCount() { return 1; }
    static detail::Memory allocateMapped(std::size_t bytes) { return detail::allocatePageable(bytes); }
  };

  class DevCpu : public detail::DeviceKind {
  public:
    using DeviceType = DevCpu;
    using PlatformType = PlatformCpu;
    using BlockingQueue = QueueCpuBlocking;
    using NonBlockingQueue = QueueCpuNonBlocking;
    using EventType = EventCpu;

    explicit DevCpu(int /*index*/ = 0) {}

    int getNativeHandle() const { return 0; }
    std::string name() const { return "CPU"; }
    std::size_t lanes() const { return 1; }
    std::size_t memoryBytes() const {
      return static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
    }
    void wait() const {}
    detail::Memory allocate(std::size_t bytes) const { return detail::allocatePageable(bytes); }

    friend bool operator==(DevCpu const&, DevCpu const&) { return true; }
  };

  class EventCpu : public detail::EventKind {
  public:
    using DeviceType = DevCpu;

    explicit EventCpu(DevCpu const&, bool /*busyWaiting*/ = true) {}

    DevCpu device() const { return DevCpu(); }
    bool isComplete() const { return true; }
    void wait() const {}

    friend bool operator==(EventCpu const& a, EventCpu const& b) { return a.identity_ == b.identity_; }

  private:
    std::shared_ptr<void> identity_ = std::make_shared<char>();
  };

  class QueueCpuBlocking : public detail::QueueKind {
  public:
    using DeviceType = DevCpu;

    explicit QueueCpuBlocking(DevCpu const&) {}

    DevCpu device() const { return DevCpu(); }
    std::nullptr_t getNativeHandle() const { return nullptr; }
    bool isEmpty() const { return true; }
    void wait() const {}
    void record(EventCpu const&) const {}
    template <class TEvent>
    void follow(TEvent const& event) const {
      event.wait();
    }
    template <class Task>
    void runOnHost(Task&& task) const {
      task();
    }
    detail::Memory allocate(std::size_t bytes) const { return detail::allocatePageable(bytes); }
    detail::Memory allocateMapped(std::size_t bytes) const { return detail::allocatePageable(bytes); }

    friend bool operator==(QueueCpuBlocking const& a, QueueCpuBlocking const& b) { return a.identity_ == b.identity_; }

  private:
    std::shared_ptr<void> identity_ = std::make_shared<char>();
  };

  /// It too does its work at once.
  class QueueCpuNonBlocking : public QueueCpuBlocking {
  public:
    using QueueCpuBlocking::QueueCpuBlocking;
  };

}  // namespace alpaka
