#pragma once

namespace septum::internal {

  /// Gives the calling thread room for a signal's handler, so that even a stack overflow can be reported.
  void provideSignalStack();

}  // namespace septum::internal
