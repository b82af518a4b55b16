#pragma once

namespace cms::rocmtest {

  // Whether this back end can run kernels here. Names the device on stdout, or the obstacle on stderr.
  bool testDevices();

  // The same, but ends the program, with status 0, if it cannot.
  void requireDevices();

}  // namespace cms::rocmtest
