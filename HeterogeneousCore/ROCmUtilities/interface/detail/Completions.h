#pragma once

namespace septum::internal {

  // Waits for the callbacks given to whenDone and frees its events, which would not survive hipDeviceReset.
  void finishCompletions();

}  // namespace septum::internal
