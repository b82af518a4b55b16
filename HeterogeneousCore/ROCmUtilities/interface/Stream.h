#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <type_traits>

#include <hip/hip_runtime.h>

namespace septum {

  // Owns a stream of the current device that does not synchronise with the default stream.
  class Stream {
  public:
    Stream();

    hipStream_t get() const { return stream_.get(); }
    operator hipStream_t() const { return get(); }

  private:
    struct Destroy {
      void operator()(hipStream_t stream) const;
    };
    std::unique_ptr<std::remove_pointer_t<hipStream_t>, Destroy> stream_;
  };

  // Returns at once. When the work queued so far on the stream, which must be the current device's, has ended, another
  // thread calls `callback` with its error, if any, and destroys it. The callback should be brief and must not throw.
  // It is never called if whenDone throws, or if the process is exiting.
  void whenDone(hipStream_t stream, std::function<void(std::exception_ptr)> callback);

}  // namespace septum
