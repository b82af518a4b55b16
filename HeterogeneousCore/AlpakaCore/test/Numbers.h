#pragma once

#include "FWCore/Framework/interface/EventSetupRecordImplementation.h"
#include "HeterogeneousCore/AlpakaInterface/interface/CopyToDevice.h"
#include "HeterogeneousCore/AlpakaInterface/interface/CopyToHost.h"

class PortableTestRcd : public edm::eventsetup::EventSetupRecordImplementation<PortableTestRcd> {};

namespace portabletests {

  template <class Device>
  struct Numbers {
    int size() const { return static_cast<int>(alpaka::getExtentProduct(values)); }

    cms::alpakatools::device_buffer<Device, int[]> values;
    /// Only `postCopy` sets it.
    int sumOnArrival = -1;
  };

  using HostNumbers = Numbers<alpaka::DevCpu>;

}  // namespace portabletests

namespace cms::alpakatools {

  template <class Device>
  struct CopyToHost<portabletests::Numbers<Device>> {
    template <class TQueue>
    static auto copyAsync(TQueue& queue, portabletests::Numbers<Device> const& from) {
      portabletests::HostNumbers to{make_host_buffer<int[]>(queue, from.size())};
      alpaka::memcpy(queue, to.values, from.values);
      return to;
    }
    static void postCopy(portabletests::HostNumbers& numbers) {
      numbers.sumOnArrival = 0;
      for (int const value : numbers.values)
        numbers.sumOnArrival += value;
    }
  };

  template <>
  struct CopyToDevice<portabletests::HostNumbers> {
    template <class TQueue>
    static auto copyAsync(TQueue& queue, portabletests::HostNumbers const& from) {
      return portabletests::Numbers<alpaka::Dev<TQueue>>{
          CopyToDevice<host_buffer<int[]>>::copyAsync(queue, from.values)};
    }
  };

}  // namespace cms::alpakatools
