#include <hip/hip_runtime_api.h>

#include <memory>

#if HIP_VERSION < 50400000
// These versions declare the function, but their library does not export it.
hipError_t hipLaunchHostFunc(hipStream_t stream, hipHostFn_t function, void* userData) {
  struct Call {
    hipHostFn_t function;
    void* userData;
  };
  if (function == nullptr) {
    return hipErrorInvalidValue;
  }
  auto const callback = [](hipStream_t, hipError_t status, void* data) {
    std::unique_ptr<Call> const call(static_cast<Call*>(data));
    if (status == hipSuccess) {
      call->function(call->userData);
    }
  };
  auto* const call = new Call{function, userData};
  hipError_t const error = hipStreamAddCallback(stream, callback, call, 0);
  if (error != hipSuccess) {
    delete call;
  }
  return error;
}
#endif
