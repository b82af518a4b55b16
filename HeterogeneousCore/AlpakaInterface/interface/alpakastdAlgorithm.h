#pragma once

#include <functional>

#include <alpaka/alpaka.hpp>

// The binary searches of <algorithm>, for kernels.
namespace alpaka_std {

  template <class Iterator, class T, class Less = std::less<>>
  ALPAKA_FN_HOST_ACC constexpr Iterator lower_bound(Iterator first, Iterator last, T const& value, Less less = {}) {
    while (first != last)
      if (Iterator const middle = first + (last - first) / 2; less(*middle, value))
        first = middle + 1;
      else
        last = middle;
    return first;
  }

  template <class Iterator, class T, class Less = std::less<>>
  ALPAKA_FN_HOST_ACC constexpr Iterator upper_bound(Iterator first, Iterator last, T const& value, Less less = {}) {
    while (first != last)
      if (Iterator const middle = first + (last - first) / 2; less(value, *middle))
        last = middle;
      else
        first = middle + 1;
    return first;
  }

}  // namespace alpaka_std
