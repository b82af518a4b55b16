#pragma once

// Each row: name after "hipError", HIP's value, description.
#define SEPTUM_HIP_ERRORS(ROW)                                                          \
  ROW(InvalidValue, 1, "invalid argument")                                              \
  ROW(OutOfMemory, 2, "out of memory")                                                  \
  ROW(NotInitialized, 3, "the runtime could not be initialized")                        \
  ROW(Deinitialized, 4, "the runtime is shutting down")                                 \
  ROW(InvalidConfiguration, 9, "invalid launch configuration")                          \
  ROW(InvalidPitchValue, 12, "invalid pitch")                                           \
  ROW(InvalidSymbol, 13, "invalid device symbol")                                       \
  ROW(InvalidDevicePointer, 17, "invalid device pointer")                               \
  ROW(InvalidMemcpyDirection, 21, "invalid direction for a copy")                       \
  ROW(InsufficientDriver, 35, "the driver is missing or older than the runtime")        \
  ROW(MissingConfiguration, 52, "a kernel was called without a launch configuration")   \
  ROW(PriorLaunchFailure, 53, "an earlier launch failed")                               \
  ROW(InvalidDeviceFunction, 98, "invalid device function")                             \
  ROW(NoDevice, 100, "no device is available")                                          \
  ROW(InvalidDevice, 101, "invalid device ordinal")                                     \
  ROW(InvalidImage, 200, "invalid device code")                                         \
  ROW(InvalidContext, 201, "invalid device context")                                    \
  ROW(MapFailed, 205, "memory could not be mapped")                                     \
  ROW(UnmapFailed, 206, "memory could not be unmapped")                                 \
  ROW(NoBinaryForGpu, 209, "the code was not built for this device's architecture")     \
  ROW(ECCNotCorrectable, 214, "uncorrectable memory error")                             \
  ROW(UnsupportedLimit, 215, "this device has no such limit")                           \
  ROW(ContextAlreadyInUse, 216, "the device is in exclusive use")                       \
  ROW(PeerAccessUnsupported, 217, "these devices cannot access each other's memory")    \
  ROW(InvalidKernelFile, 218, "the device code could not be compiled")                  \
  ROW(FileNotFound, 301, "file not found")                                              \
  ROW(SharedObjectSymbolNotFound, 302, "a symbol of a shared object was not found")     \
  ROW(SharedObjectInitFailed, 303, "a shared object could not be initialized")          \
  ROW(OperatingSystem, 304, "a call to the operating system failed")                    \
  ROW(InvalidHandle, 400, "invalid resource handle")                                    \
  ROW(IllegalState, 401, "the operation is not possible in the present state")          \
  ROW(NotFound, 500, "named symbol not found")                                          \
  ROW(NotReady, 600, "the work has not finished yet")                                   \
  ROW(IllegalAddress, 700, "a kernel accessed an illegal address")                      \
  ROW(LaunchOutOfResources, 701, "the launch needs more resources than the device has") \
  ROW(LaunchTimeOut, 702, "a kernel ran past the device's time limit")                  \
  ROW(PeerAccessAlreadyEnabled, 704, "peer access is already enabled")                  \
  ROW(PeerAccessNotEnabled, 705, "peer access is not enabled")                          \
  ROW(SetOnActiveProcess, 708, "this cannot be set while the device is in use")         \
  ROW(ContextIsDestroyed, 709, "the device context has been destroyed")                 \
  ROW(Assert, 710, "an assertion failed in a kernel")                                   \
  ROW(HostMemoryAlreadyRegistered, 712, "the host memory is already registered")        \
  ROW(HostMemoryNotRegistered, 713, "the host memory is not registered")                \
  ROW(LaunchFailure, 719, "a kernel failed")                                            \
  ROW(CooperativeLaunchTooLarge, 720, "too many blocks for a cooperative launch")       \
  ROW(NotSupported, 801, "operation not supported")                                     \
  ROW(Unknown, 999, "unknown error")

enum hipError_t : int {
  hipSuccess = 0,
  hipErrorMemoryAllocation = 2,         // hipErrorOutOfMemory
  hipErrorInitializationError = 3,      // hipErrorNotInitialized
  hipErrorInvalidResourceHandle = 400,  // hipErrorInvalidHandle
#define SEPTUM_HIP_ENUMERATOR(name, value, text) hipError##name = (value),
  SEPTUM_HIP_ERRORS(SEPTUM_HIP_ENUMERATOR)
#undef SEPTUM_HIP_ENUMERATOR
};
