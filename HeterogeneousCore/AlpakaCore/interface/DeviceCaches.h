#pragma once

#include <type_traits>
#include <utility>
#include <vector>

#include "HeterogeneousCore/AlpakaInterface/interface/CopyToDevice.h"
#include "HeterogeneousCore/AlpakaInterface/interface/devices.h"

namespace septum::internal::portable {

  template <class Device, class Host>
  class CopiesOnDevices {
    using Queue = ::alpaka::Queue<Device, ::alpaka::NonBlocking>;
    using Trait = ::cms::alpakatools::CopyToDevice<Host>;
    using Copy = decltype(Trait::copyAsync(std::declval<Queue&>(), std::declval<Host const&>()));

  public:
    explicit CopiesOnDevices(Host const& original) {
      auto const& devices = ::cms::alpakatools::devices<::alpaka::Platform<Device>>();
      copies_.reserve(devices.size());
      for (Device const& device : devices) {
        Queue queue(device);
        copies_.push_back(Trait::copyAsync(queue, original));
        ::alpaka::wait(queue);
      }
    }

    /// The copy on that device, or on that queue's.
    Copy const& get(auto const& where) const { return copies_[::alpaka::getNativeHandle(::alpaka::getDev(where))]; }

  private:
    std::vector<Copy> copies_;
  };

  template <class Host>
  class CopiesOnDevices<::alpaka::DevCpu, Host> {
  public:
    explicit CopiesOnDevices(Host original) : original_(std::move(original)) {}

    Host const& get(auto const& /*where*/) const { return original_; }

  private:
    Host original_;
  };

}  // namespace septum::internal::portable

// Constants that a module's constructor sends to every device. `Where` is the type of a device or of a queue.
namespace cms::alpakatools {

  template <class Where, class Host>
  class CopyToDeviceCache : public ::septum::internal::portable::CopiesOnDevices<::alpaka::Dev<Where>, Host> {
  public:
    CopyToDeviceCache(Host const& original) : CopyToDeviceCache::CopiesOnDevices(original) {}
  };

  template <class Where, class Host>
  class MoveToDeviceCache : public ::septum::internal::portable::CopiesOnDevices<::alpaka::Dev<Where>, Host> {
    static_assert(!std::is_copy_constructible_v<Host> && !std::is_copy_assignable_v<Host>,
                  "MoveToDeviceCache is for types that can only be moved: use CopyToDeviceCache.");

  public:
    MoveToDeviceCache(Host&& original) : MoveToDeviceCache::CopiesOnDevices(std::move(original)) {}
  };

}  // namespace cms::alpakatools
