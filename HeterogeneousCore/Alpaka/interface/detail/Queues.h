#pragma once

#include <concepts>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "HeterogeneousCore/Alpaka/interface/detail/Traits.h"

// What is done with platforms, devices, queues and events of any back end.
namespace alpaka {

  template <detail::Is<detail::PlatformKind> TPlatform>
  std::size_t getDevCount(TPlatform const&) {
    return TPlatform::deviceCount();
  }

  template <detail::Is<detail::PlatformKind> TPlatform>
  Dev<TPlatform> getDevByIdx(TPlatform const& platform, std::size_t index) {
    if (index >= getDevCount(platform))
      throw std::runtime_error("alpaka::getDevByIdx: there is no device " + std::to_string(index) + ", as there are " +
                               std::to_string(getDevCount(platform)));
    return Dev<TPlatform>(static_cast<int>(index));
  }

  template <detail::Is<detail::PlatformKind> TPlatform>
  std::vector<Dev<TPlatform>> getDevs(TPlatform const& platform) {
    std::vector<Dev<TPlatform>> devices;
    for (std::size_t index = 0; index < getDevCount(platform); ++index)
      devices.emplace_back(static_cast<int>(index));
    return devices;
  }

  template <class T>
    requires(!isDevice<T>) && requires(T const& owner) { owner.device(); }
  Dev<T> getDev(T const& owner) {
    return owner.device();
  }

  template <concepts::Device TDev>
  TDev getDev(TDev const& device) {
    return device;
  }

  template <concepts::Device TDev>
  std::string getName(TDev const& device) {
    return device.name();
  }

  template <concepts::Device TDev>
  std::size_t getMemBytes(TDev const& device) {
    return device.memoryBytes();
  }

  template <concepts::Device TDev>
  std::size_t getPreferredWarpSize(TDev const& device) {
    return device.lanes();
  }

  template <concepts::Device TDev>
  std::vector<std::size_t> getWarpSizes(TDev const& device) {
    return {device.lanes()};
  }

  template <class T>
  auto getNativeHandle(T const& handle) -> decltype(handle.getNativeHandle()) {
    return handle.getNativeHandle();
  }

  template <class T>
    requires isDevice<T> || isQueue<T> || detail::Is<T, detail::EventKind>
  void wait(T const& awaited) {
    awaited.wait();
  }

  /// Makes the queue wait, and not the host.
  template <concepts::Queue TQueue, detail::Is<detail::EventKind> TEvent>
  void wait(TQueue const& queue, TEvent const& event) {
    queue.follow(event);
  }

  template <concepts::Queue TQueue, detail::Is<detail::EventKind> TEvent>
  void enqueue(TQueue const& queue, TEvent const& event) {
    queue.record(event);
  }

  template <concepts::Queue TQueue, std::invocable Task>
  void enqueue(TQueue const& queue, Task&& task) {
    queue.runOnHost(std::forward<Task>(task));
  }

  template <detail::Is<detail::EventKind> TEvent>
  bool isComplete(TEvent const& event) {
    return event.isComplete();
  }

  template <concepts::Queue TQueue>
  bool empty(TQueue const& queue) {
    return queue.isEmpty();
  }

}  // namespace alpaka
