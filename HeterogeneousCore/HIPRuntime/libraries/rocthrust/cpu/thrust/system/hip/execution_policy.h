#pragma once

// The CPU as Thrust's device. Each algorithm is CCCL's sequential one, run as a kernel.

#include <thrust/detail/allocator_aware_execution_policy.h>
#include <thrust/detail/execution_policy.h>
#include <thrust/detail/seq.h>
#include <thrust/pair.h>
#include <thrust/system/cpp/detail/execution_policy.h>

#include <iterator>
#include <new>
#include <type_traits>
#include <utility>

#include "HeterogeneousCore/HIPRuntime/libraries/Folds.h"
#include "HeterogeneousCore/HIPRuntime/libraries/rocthrust/OnDevice.h"

namespace thrust::system::hip {
  namespace detail {
    struct tag;

    template <class Derived>
    struct execution_policy;

    template <>
    struct execution_policy<tag> : thrust::execution_policy<tag> {
      using tag_type = tag;
      static constexpr hipStream_t stream = nullptr;
    };

    struct tag : execution_policy<tag> {};

    template <class Derived>
    struct execution_policy : thrust::execution_policy<Derived> {
      using tag_type = tag;
      operator tag() const { return {}; }

      Derived on(hipStream_t chosen) const {
        Derived policy = static_cast<Derived const&>(*this);
        policy.stream = chosen;
        return policy;
      }

      hipStream_t stream = nullptr;
    };

    struct par_t : execution_policy<par_t>, thrust::detail::allocator_aware_execution_policy<execution_policy> {};

    // A copy between host and device is the device's work.
    template <class Device, class Host>
    Device& select_system(execution_policy<Device>& device, cpp::execution_policy<Host>&) {
      return static_cast<Device&>(device);
    }
    template <class Host, class Device>
    Device& select_system(cpp::execution_policy<Host>&, execution_policy<Device>& device) {
      return static_cast<Device&>(device);
    }

    /// The header of `raw_pointer_cast` needs this one.
    template <class Pointer>
    auto* addressIn(Pointer pointer) {
      if constexpr (std::is_pointer_v<Pointer>) {
        return pointer;
      } else {
        return pointer.get();
      }
    }

    template <class Derived>
    void* malloc(execution_policy<Derived>&, std::size_t bytes) {
      void* memory = nullptr;
      if (hipMalloc(&memory, bytes) != hipSuccess) {
        static_cast<void>(hipGetLastError());
        throw std::bad_alloc();
      }
      return memory;
    }
    template <class Derived, class Pointer>
    void free(execution_policy<Derived>&, Pointer memory) {
      static_cast<void>(hipFree(addressIn(memory)));
    }

    template <class Derived, class Pointer>
    auto get_value(execution_policy<Derived>&, Pointer element) {
      septum::internal::awaitNullStream();
      return *addressIn(element);
    }
    template <class Derived, class To, class From>
    void assign_value(execution_policy<Derived>&, To to, From from) {
      septum::internal::awaitNullStream();
      *addressIn(to) = *addressIn(from);
    }
    template <class Derived, class Left, class Right>
    void iter_swap(execution_policy<Derived>&, Left left, Right right) {
      septum::internal::awaitNullStream();
      std::ranges::swap(*addressIn(left), *addressIn(right));
    }

    // All other sums and scans lead to these.
    template <class Iterator>
    auto valuesFrom(Iterator& first) {
      return [&first](std::ptrdiff_t i) -> std::iter_value_t<Iterator> { return first[i]; };
    }

    template <class Derived, class Input, class T, class Combine>
    T reduce(execution_policy<Derived>& policy, Input first, Input last, T initial, Combine combine) {
      return septum::internal::runOnDevice(
          policy.stream, [&] { return septum::internal::foldOnto(initial, last - first, valuesFrom(first), combine); });
    }

    template <class T, class Input, class Output, class Combine>
    Output scanOn(hipStream_t stream,
                  Input first,
                  Input last,
                  Output result,
                  std::optional<T> before,
                  bool isInclusive,
                  Combine combine) {
      auto const put = [&](std::ptrdiff_t i, T const& value) { result[i] = value; };
      septum::internal::runOnDevice(
          stream, [&] { septum::internal::scan(before, isInclusive, last - first, valuesFrom(first), put, combine); });
      return result + (last - first);
    }
    template <class Derived, class Input, class Output, class Combine>
    Output inclusive_scan(execution_policy<Derived>& policy, Input first, Input last, Output result, Combine combine) {
      return scanOn<std::iter_value_t<Input>>(policy.stream, first, last, result, std::nullopt, true, combine);
    }
    template <class Derived, class Input, class Output, class T, class Combine>
    Output inclusive_scan(
        execution_policy<Derived>& policy, Input first, Input last, Output result, T initial, Combine combine) {
      return scanOn<T>(policy.stream, first, last, result, initial, true, combine);
    }
    template <class Derived, class Input, class Output, class T, class Combine>
    Output exclusive_scan(
        execution_policy<Derived>& policy, Input first, Input last, Output result, T initial, Combine combine) {
      return scanOn<T>(policy.stream, first, last, result, initial, false, combine);
    }

    template <class Derived, class Keys, class Input, class Unique, class Output, class Equal, class Combine>
    thrust::pair<Unique, Output> reduce_by_key(execution_policy<Derived>& policy,
                                               Keys first,
                                               Keys last,
                                               Input input,
                                               Unique unique,
                                               Output totals,
                                               Equal equal,
                                               Combine combine) {
      auto key = valuesFrom(first);
      auto value = valuesFrom(input);
      std::ptrdiff_t const runs = septum::internal::runOnDevice(policy.stream, [&] {
        return septum::internal::forEachRun(key, last - first, equal, [&](std::ptrdiff_t run, auto begin, auto end) {
          unique[run] = key(begin);
          totals[run] = septum::internal::fold<std::iter_value_t<Input>>(begin, end, value, combine);
        });
      });
      return {unique + runs, totals + runs};
    }

    /// Exclusive if there is an `initial` value.
    template <class T, class Keys, class Input, class Output, class Equal, class Combine>
    Output scanRunsOn(hipStream_t stream,
                      Keys first,
                      Keys last,
                      Input input,
                      Output result,
                      std::optional<T> initial,
                      Equal equal,
                      Combine combine) {
      septum::internal::runOnDevice(stream, [&] {
        septum::internal::forEachRun(
            valuesFrom(first), last - first, equal, [&](auto, std::ptrdiff_t begin, std::ptrdiff_t end) {
              scanOn(stream, input + begin, input + end, result + begin, initial, !initial, combine);
            });
      });
      return result + (last - first);
    }
    template <class Derived, class Keys, class Input, class Output, class Equal, class Combine>
    Output inclusive_scan_by_key(execution_policy<Derived>& policy,
                                 Keys first,
                                 Keys last,
                                 Input input,
                                 Output result,
                                 Equal equal,
                                 Combine combine) {
      return scanRunsOn<std::iter_value_t<Input>>(policy.stream, first, last, input, result, std::nullopt, equal,
                                                  combine);
    }
    template <class Derived, class Keys, class Input, class Output, class T, class Equal, class Combine>
    Output exclusive_scan_by_key(execution_policy<Derived>& policy,
                                 Keys first,
                                 Keys last,
                                 Input input,
                                 Output result,
                                 T initial,
                                 Equal equal,
                                 Combine combine) {
      return scanRunsOn<T>(policy.stream, first, last, input, result, initial, equal, combine);
    }

// Unqualified, since the algorithm's own header may come later.
#define SEPTUM_SEQUENTIAL(name)                                                                                     \
  template <class Derived, class... Arguments>                                                                      \
  auto name(execution_policy<Derived>& policy, Arguments&&... arguments) {                                          \
    return septum::internal::runOnDevice(policy.stream,                                                             \
                                         [&] { return name(thrust::seq, std::forward<Arguments>(arguments)...); }); \
  }
    SEPTUM_SEQUENTIAL(adjacent_difference)
    SEPTUM_SEQUENTIAL(all_of)
    SEPTUM_SEQUENTIAL(any_of)
    SEPTUM_SEQUENTIAL(binary_search)
    SEPTUM_SEQUENTIAL(copy)
    SEPTUM_SEQUENTIAL(copy_if)
    SEPTUM_SEQUENTIAL(copy_n)
    SEPTUM_SEQUENTIAL(count)
    SEPTUM_SEQUENTIAL(count_if)
    SEPTUM_SEQUENTIAL(equal)
    SEPTUM_SEQUENTIAL(equal_range)
    SEPTUM_SEQUENTIAL(fill)
    SEPTUM_SEQUENTIAL(fill_n)
    SEPTUM_SEQUENTIAL(find)
    SEPTUM_SEQUENTIAL(find_if)
    SEPTUM_SEQUENTIAL(find_if_not)
    SEPTUM_SEQUENTIAL(for_each)
    SEPTUM_SEQUENTIAL(for_each_n)
    SEPTUM_SEQUENTIAL(gather)
    SEPTUM_SEQUENTIAL(gather_if)
    SEPTUM_SEQUENTIAL(generate)
    SEPTUM_SEQUENTIAL(generate_n)
    SEPTUM_SEQUENTIAL(is_partitioned)
    SEPTUM_SEQUENTIAL(is_sorted)
    SEPTUM_SEQUENTIAL(is_sorted_until)
    SEPTUM_SEQUENTIAL(lower_bound)
    SEPTUM_SEQUENTIAL(max_element)
    SEPTUM_SEQUENTIAL(merge)
    SEPTUM_SEQUENTIAL(merge_by_key)
    SEPTUM_SEQUENTIAL(min_element)
    SEPTUM_SEQUENTIAL(minmax_element)
    SEPTUM_SEQUENTIAL(mismatch)
    SEPTUM_SEQUENTIAL(none_of)
    SEPTUM_SEQUENTIAL(partition)
    SEPTUM_SEQUENTIAL(partition_copy)
    SEPTUM_SEQUENTIAL(partition_point)
    SEPTUM_SEQUENTIAL(remove)
    SEPTUM_SEQUENTIAL(remove_copy)
    SEPTUM_SEQUENTIAL(remove_copy_if)
    SEPTUM_SEQUENTIAL(remove_if)
    SEPTUM_SEQUENTIAL(replace)
    SEPTUM_SEQUENTIAL(replace_copy)
    SEPTUM_SEQUENTIAL(replace_copy_if)
    SEPTUM_SEQUENTIAL(replace_if)
    SEPTUM_SEQUENTIAL(reverse)
    SEPTUM_SEQUENTIAL(reverse_copy)
    SEPTUM_SEQUENTIAL(scatter)
    SEPTUM_SEQUENTIAL(scatter_if)
    SEPTUM_SEQUENTIAL(sequence)
    SEPTUM_SEQUENTIAL(set_difference)
    SEPTUM_SEQUENTIAL(set_difference_by_key)
    SEPTUM_SEQUENTIAL(set_intersection)
    SEPTUM_SEQUENTIAL(set_intersection_by_key)
    SEPTUM_SEQUENTIAL(set_symmetric_difference)
    SEPTUM_SEQUENTIAL(set_symmetric_difference_by_key)
    SEPTUM_SEQUENTIAL(set_union)
    SEPTUM_SEQUENTIAL(set_union_by_key)
    SEPTUM_SEQUENTIAL(shuffle)
    SEPTUM_SEQUENTIAL(shuffle_copy)
    SEPTUM_SEQUENTIAL(sort)
    SEPTUM_SEQUENTIAL(sort_by_key)
    SEPTUM_SEQUENTIAL(stable_partition)
    SEPTUM_SEQUENTIAL(stable_partition_copy)
    SEPTUM_SEQUENTIAL(stable_sort)
    SEPTUM_SEQUENTIAL(stable_sort_by_key)
    SEPTUM_SEQUENTIAL(swap_ranges)
    SEPTUM_SEQUENTIAL(tabulate)
    SEPTUM_SEQUENTIAL(transform)
    SEPTUM_SEQUENTIAL(transform_if)
    SEPTUM_SEQUENTIAL(transform_if_n)
    SEPTUM_SEQUENTIAL(transform_n)
    SEPTUM_SEQUENTIAL(uninitialized_copy)
    SEPTUM_SEQUENTIAL(uninitialized_copy_n)
    SEPTUM_SEQUENTIAL(uninitialized_fill)
    SEPTUM_SEQUENTIAL(uninitialized_fill_n)
    SEPTUM_SEQUENTIAL(unique)
    SEPTUM_SEQUENTIAL(unique_by_key)
    SEPTUM_SEQUENTIAL(unique_by_key_copy)
    SEPTUM_SEQUENTIAL(unique_copy)
    SEPTUM_SEQUENTIAL(unique_count)
    SEPTUM_SEQUENTIAL(upper_bound)
#undef SEPTUM_SEQUENTIAL
  }  // namespace detail

  using detail::execution_policy;
  using detail::tag;
  inline constexpr detail::par_t par, par_nosync;
}  // namespace thrust::system::hip

namespace thrust {
  namespace hip = system::hip;
}

// Programs count on any algorithm's header to declare these, as it does on a GPU. CCCL's <thrust/execution_policy.h>
// cannot be included for them, since it needs the headers that need this one.
#if defined(SEPTUM_THRUST_ON_HIP) && THRUST_HOST_SYSTEM == THRUST_HOST_SYSTEM_CPP
#define SEPTUM_THRUST_HAS_POLICIES
namespace thrust {
  inline constexpr system::cpp::detail::par_t host;
  inline constexpr system::hip::detail::par_t device;
}  // namespace thrust
#endif
