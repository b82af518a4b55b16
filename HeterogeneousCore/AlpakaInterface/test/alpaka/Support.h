#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "HeterogeneousCore/AlpakaInterface/interface/memory.h"
#include "HeterogeneousCore/AlpakaInterface/interface/workdivision.h"

// Both at global scope, as users' programs have them.
using namespace ALPAKA_ACCELERATOR_NAMESPACE;
using namespace cms::alpakatools;

inline constexpr bool isSerial = std::is_same_v<Device, alpaka::DevCpu>;

inline Queue newQueue() { return Queue{devices<Platform>().at(0)}; }

template <class T>
auto upload(Queue& queue, std::vector<T> const& values) {
  auto buffer = make_device_buffer<T[]>(queue, values.size());
  alpaka::memcpy(queue, buffer, values);
  alpaka::wait(queue);
  return buffer;
}

template <class T>
auto zeros(Queue& queue, std::size_t size) {
  auto buffer = make_device_buffer<T[]>(queue, size);
  alpaka::memset(queue, buffer, 0);
  return buffer;
}

template <class TBuffer>
auto download(Queue& queue, TBuffer const& buffer) {
  std::vector<alpaka::Elem<TBuffer>> values(alpaka::getExtentProduct(buffer));
  alpaka::memcpy(queue, values, buffer);
  alpaka::wait(queue);
  return values;
}

/// In a kernel with the parameter `int* failedLine`.
#define EXPECT(...) ((__VA_ARGS__) ? 0 : alpaka::atomicMax(acc, failedLine, __LINE__))

/// The line of an EXPECT that failed, or 0.
template <class TAcc = Acc1D, class Kernel, class... Arguments>
int failedLineOf(Queue& queue, WorkDiv<alpaka::Dim<TAcc>> const& workDiv, Kernel kernel, Arguments... arguments) {
  auto line = zeros<int>(queue, 1);
  alpaka::exec<TAcc>(queue, workDiv, kernel, line.data(), arguments...);
  return download(queue, line)[0];
}
