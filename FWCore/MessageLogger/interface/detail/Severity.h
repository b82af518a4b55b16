#pragma once

namespace septum::internal {

  enum class Severity : unsigned char { debug, info, fwkInfo, warning, error, system };

}  // namespace septum::internal
