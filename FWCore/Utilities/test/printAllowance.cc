#include <iostream>

#include "FWCore/Utilities/interface/Allowance.h"

/// Takes a folder that stands for /proc/self.
int main(int argc, char** argv) {
  if (argc != 2)
    return 1;
  septum::internal::Allowance const allowance(argv[1]);
  std::cout << allowance.cores() << ' ' << allowance.memoryBytes() << '\n';
}
