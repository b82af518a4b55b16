#include "HeterogeneousTest/PortableOpaque/interface/alpaka/add.h"

#include "HeterogeneousCore/AlpakaInterface/interface/memory.h"
#include "HeterogeneousTest/PortableWrapper/interface/alpaka/queueAddition.h"

namespace ALPAKA_ACCELERATOR_NAMESPACE::layers {

  void add(float const* a, float const* b, float* sum, std::size_t size) {
    using namespace cms::alpakatools;
    Queue queue(devices<Platform>().at(0));
    auto first = make_device_buffer<float[]>(queue, size), second = make_device_buffer<float[]>(queue, size);
    alpaka::memcpy(queue, first, make_host_view(a, size));
    alpaka::memcpy(queue, second, make_host_view(b, size));
    queueAddition(queue, first.data(), second.data(), first.data(), size);
    alpaka::memcpy(queue, make_host_view(sum, size), first);
    alpaka::wait(queue);
  }

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE::layers
