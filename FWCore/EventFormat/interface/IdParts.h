#pragma once

#include <array>
#include <cstdint>

namespace septum::internal {

  enum IdPart : std::uint8_t { RunPart, LumiPart, EventPart };
  inline constexpr std::array idColumnNames{"run", "luminosityBlock", "event"};

  /// A flag for each IdPart.
  using IdParts = std::array<bool, idColumnNames.size()>;

}  // namespace septum::internal
