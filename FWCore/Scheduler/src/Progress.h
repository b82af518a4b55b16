#pragma once

#include <cstdint>

#include "FWCore/Utilities/interface/Identifiers.h"

namespace septum::internal {

  inline constexpr char const* progressCategory = "FwkReport";

  /// Logs the line that starts "Begin processing".
  void logProgress(std::uint64_t ordinal, edm::EventID const& id, edm::StreamID stream);

}  // namespace septum::internal
