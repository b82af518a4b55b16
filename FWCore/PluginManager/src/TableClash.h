#pragma once

namespace septum::internal {

  /// Throws a Configuration error if the loaded libraries hold different tables of one name.
  void refuseClashingTables();

}  // namespace septum::internal
