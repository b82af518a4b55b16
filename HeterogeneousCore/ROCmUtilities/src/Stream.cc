#include "HeterogeneousCore/ROCmUtilities/interface/Stream.h"

#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum {

  Stream::Stream() {
    hipStream_t stream = nullptr;
    hipCheck(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    stream_.reset(stream);
  }

  void Stream::Destroy::operator()(hipStream_t stream) const { static_cast<void>(hipStreamDestroy(stream)); }

}  // namespace septum
