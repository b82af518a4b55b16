#pragma once

#include <array>

#include "DataFormats/SoATemplate/interface/SoALayout.h"

namespace portabletest {

  enum class Side : short { Left = -1, Right = 1 };
  using Position = std::array<float, 2>;

  /// It is a table too.
  GENERATE_SOA_LAYOUT(HitLayout, SOA_COLUMN(int, charge), SOA_COLUMN(Side, side), SOA_COLUMN(Position, position))
  using Hits = HitLayout<>;

}  // namespace portabletest
