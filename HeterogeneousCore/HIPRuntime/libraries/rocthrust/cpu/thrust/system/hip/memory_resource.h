#pragma once

#include <thrust/detail/pointer.h>
#include <thrust/detail/reference.h>
#include <thrust/mr/memory_resource.h>
#include <thrust/system/hip/execution_policy.h>

#include <new>
#include <type_traits>

namespace thrust::system::hip {
  template <class T>
  using pointer = thrust::pointer<T, tag, thrust::tagged_reference<T, tag>>;
  template <class T>
  using universal_pointer = thrust::pointer<T, tag, std::add_lvalue_reference_t<T>>;
  template <class T>
  using universal_host_pinned_pointer = universal_pointer<T>;

  namespace detail {
    enum class Memory { device, managed, pinned };

    template <Memory kind, class Pointer>
    class Resource final : public mr::memory_resource<Pointer> {
    public:
      Pointer do_allocate(std::size_t bytes, std::size_t = THRUST_MR_DEFAULT_ALIGNMENT) override {
        void* memory = nullptr;
        hipError_t const error = kind == Memory::device    ? hipMalloc(&memory, bytes)
                                 : kind == Memory::managed ? hipMallocManaged(&memory, bytes)
                                                           : hipHostMalloc(&memory, bytes);
        if (error != hipSuccess) {
          static_cast<void>(hipGetLastError());
          throw std::bad_alloc();
        }
        return Pointer(memory);
      }

      void do_deallocate(Pointer memory, std::size_t, std::size_t) override {
        static_cast<void>(kind == Memory::pinned ? hipHostFree(memory.get()) : hipFree(memory.get()));
      }
    };
  }  // namespace detail

  using memory_resource = detail::Resource<detail::Memory::device, pointer<void>>;
  using universal_memory_resource = detail::Resource<detail::Memory::managed, universal_pointer<void>>;
  using universal_host_pinned_memory_resource = detail::Resource<detail::Memory::pinned, universal_pointer<void>>;
}  // namespace thrust::system::hip
