// Preloaded, this makes the device seem to be of an architecture that nothing is built for.

#include <cstring>

#include <hip/hip_runtime.h>

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int) {
  *properties = {};
  std::strcpy(properties->name, "Unheard-of GPU");
  std::strcpy(properties->gcnArchName, "gfx000:xnack-");
  return hipSuccess;
}
