#include "HeterogeneousCore/HIPRuntime/test/Passes.h"

int passes::sideInHostSource() { return sideThroughTemplate<int>(); }
