#pragma once

#include <thrust/detail/vector_base.h>
#include <thrust/system/hip/memory.h>

namespace thrust::system::hip {
  template <class T, class Allocator = allocator<T>>
  using vector = thrust::detail::vector_base<T, Allocator>;
  template <class T, class Allocator = universal_allocator<T>>
  using universal_vector = thrust::detail::vector_base<T, Allocator>;
  template <class T>
  using universal_host_pinned_vector = thrust::detail::vector_base<T, universal_host_pinned_allocator<T>>;
}  // namespace thrust::system::hip
