#include "HeterogeneousTest/PortableOpaque/interface/alpaka/add.h"

extern "C" void addOnSerial(float const* a, float const* b, float* sum, std::size_t size) {
  alpaka_serial_sync::layers::add(a, b, sum, size);
}
