#include "HeterogeneousCore/Device/interface/detail/DeviceStream.h"

#include "HeterogeneousCore/Device/src/Kernels.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal::offload {

  DeviceStream::DeviceStream(int deviceIndex, unsigned streamIndex, Ticket* finished)
      : device(deviceIndex), index(streamIndex), progress_{device, handle, finished} {
    *finished = 0;
    hipCheck(hipEventCreateWithFlags(&event_, hipEventDisableTiming));
  }

  DeviceStream::~DeviceStream() { static_cast<void>(hipEventDestroy(event_)); }

  Ticket DeviceStream::mark(CopiesToHost const& copies) {
    std::lock_guard const lock(mutex_);
    // Counted before the launch, so that work which is queued after the launch never gets this ticket.
    Ticket const ticket = ++issued_;
    copyToHostAndMark(handle, copies, progress_.counter, ticket);
    return ticket;
  }

  void DeviceStream::markUpTo(Ticket ticket) {
    if (issued_.load() < ticket)
      mark();
  }

  void DeviceStream::follow(DeviceStream& other, Ticket ticket) {
    if (&other == this || other.hasFinished(ticket))
      return;
    std::lock_guard const lock(other.mutex_);
    {
      DeviceScope const scope(other.device);
      hipCheck(hipEventRecord(other.event_, other.handle));
    }
    hipCheck(hipStreamWaitEvent(handle, other.event_, 0));
  }

  void DeviceStream::whenFinished(Ticket ticket, std::function<void(std::exception_ptr)> callback) {
    count(waits);
    whenReached(progress_, ticket, std::move(callback));
  }

}  // namespace septum::internal::offload
