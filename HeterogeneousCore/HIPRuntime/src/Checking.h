#pragma once

namespace septum::internal {
  /// What fresh memory is filled with in the checking mode: NaN as a floating-point number, -1 as an integer.
  inline constexpr int poisonByte = 0xff;

  /// Whether this is the CPU back end in its checking mode, in which work runs as late as HIP allows.
  bool isChecking();
}  // namespace septum::internal
