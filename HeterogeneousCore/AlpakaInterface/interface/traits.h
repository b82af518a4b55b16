#pragma once

#include <type_traits>

namespace cms {

  using std::is_bounded_array;
  using std::is_bounded_array_v;
  using std::is_unbounded_array;
  using std::is_unbounded_array_v;

}  // namespace cms
