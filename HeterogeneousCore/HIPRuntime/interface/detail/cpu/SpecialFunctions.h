#pragma once

// The parts of Maths.h that are too long to be inline.

namespace septum::internal {
  double inverseErf(double y);
  double inverseErfc(double y);
  double scaledErfc(double x);
  /// Of the first kind, and of order 0 or 1.
  double modifiedBessel(int order, double x);

  /// Takes and returns one of <cfenv>'s modes.
  int exchangeRounding(int mode);
}  // namespace septum::internal
