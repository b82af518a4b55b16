#pragma once

#include <thrust/memory.h>
#include <thrust/mr/allocator.h>
#include <thrust/system/hip/memory_resource.h>

namespace thrust::system::hip {
  template <class T>
  using allocator = mr::stateless_resource_allocator<T, memory_resource>;
  template <class T>
  using universal_allocator = mr::stateless_resource_allocator<T, universal_memory_resource>;
  template <class T>
  using universal_host_pinned_allocator = mr::stateless_resource_allocator<T, universal_host_pinned_memory_resource>;
}  // namespace thrust::system::hip
