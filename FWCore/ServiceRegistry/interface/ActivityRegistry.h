#pragma once

#include <utility>

#include "FWCore/ServiceRegistry/interface/Contexts.h"
#include "FWCore/ServiceRegistry/interface/detail/Signal.h"
#include "FWCore/Utilities/interface/Identifiers.h"
#include "FWCore/Utilities/interface/ModuleDescription.h"
#include "FWCore/Utilities/interface/PathStatus.h"

// Declares the type Name, the member that the framework emits, watchName(callable) and watchName(object, &method).
#define SEPTUM_SIGNAL(Name, member, ...)                       \
  using Name = septum::internal::__VA_ARGS__;                  \
  Name member##Signal_;                                        \
  template <class Callable>                                    \
  void watch##Name(Callable&& callable) {                      \
    member##Signal_.connect(std::forward<Callable>(callable)); \
  }                                                            \
  template <class Object, class Method>                        \
  void watch##Name(Object* object, Method method) {            \
    member##Signal_.connect(object, method);                   \
  }

#define SEPTUM_SIGNAL_PAIR(Name, ...)                         \
  SEPTUM_SIGNAL(Pre##Name, pre##Name, PreSignal<__VA_ARGS__>) \
  SEPTUM_SIGNAL(Post##Name, post##Name, PostSignal<__VA_ARGS__>)

namespace septum {

  /// Something that a device has done for a module.
  struct DeviceWork {
    edm::ModuleDescription const* module;
    /// Such as "upload", "kernels" or "download".
    char const* what;
    int device;
    /// Numbers the streams of that device.
    unsigned stream;
    /// In seconds of `std::chrono::steady_clock`.
    double begin, end;
    unsigned events;
  };

}  // namespace septum

namespace edm {

  // The signals that a service can watch, from its constructor. Those of events come from many threads at once.
  class ActivityRegistry {
  public:
    ActivityRegistry() = default;
    ActivityRegistry(ActivityRegistry const&) = delete;
    ActivityRegistry& operator=(ActivityRegistry const&) = delete;
    ~ActivityRegistry() = default;

    SEPTUM_SIGNAL(Preallocate, preallocate, PreSignal<service::SystemBounds const&>)
    SEPTUM_SIGNAL(PreBeginJob, preBeginJob, PreSignal<ProcessContext const&>)
    SEPTUM_SIGNAL(PostBeginJob, postBeginJob, PostSignal<>)
    SEPTUM_SIGNAL_PAIR(EndJob)
    // Once the modules and the source are destroyed, and only if nothing failed. An exception fails the job.
    SEPTUM_SIGNAL(JobSuccess, jobSuccess, PostSignal<>)

    SEPTUM_SIGNAL_PAIR(ModuleConstruction, ModuleDescription const&)
    SEPTUM_SIGNAL_PAIR(ModuleBeginJob, ModuleDescription const&)
    SEPTUM_SIGNAL_PAIR(ModuleEndJob, ModuleDescription const&)
    SEPTUM_SIGNAL_PAIR(ModuleBeginStream, StreamContext const&, ModuleCallingContext const&)
    SEPTUM_SIGNAL_PAIR(ModuleEndStream, StreamContext const&, ModuleCallingContext const&)

    SEPTUM_SIGNAL_PAIR(GlobalBeginRun, GlobalContext const&)
    SEPTUM_SIGNAL_PAIR(GlobalEndRun, GlobalContext const&)
    SEPTUM_SIGNAL_PAIR(GlobalBeginLumi, GlobalContext const&)
    SEPTUM_SIGNAL_PAIR(GlobalEndLumi, GlobalContext const&)

    SEPTUM_SIGNAL_PAIR(StreamBeginRun, StreamContext const&)
    SEPTUM_SIGNAL_PAIR(StreamEndRun, StreamContext const&)
    SEPTUM_SIGNAL_PAIR(StreamBeginLumi, StreamContext const&)
    SEPTUM_SIGNAL_PAIR(StreamEndLumi, StreamContext const&)
    SEPTUM_SIGNAL_PAIR(ModuleStreamBeginRun, StreamContext const&, ModuleCallingContext const&)
    SEPTUM_SIGNAL_PAIR(ModuleStreamEndRun, StreamContext const&, ModuleCallingContext const&)
    SEPTUM_SIGNAL_PAIR(ModuleStreamBeginLumi, StreamContext const&, ModuleCallingContext const&)
    SEPTUM_SIGNAL_PAIR(ModuleStreamEndLumi, StreamContext const&, ModuleCallingContext const&)

    SEPTUM_SIGNAL_PAIR(SourceEvent, StreamID)
    SEPTUM_SIGNAL_PAIR(Event, StreamContext const&)
    SEPTUM_SIGNAL(PrePathEvent, prePathEvent, PreSignal<StreamContext const&, PathContext const&>)
    SEPTUM_SIGNAL(PostPathEvent,
                  postPathEvent,
                  PostSignal<StreamContext const&, PathContext const&, HLTPathStatus const&>)
    SEPTUM_SIGNAL_PAIR(ModuleEventAcquire, StreamContext const&, ModuleCallingContext const&)
    SEPTUM_SIGNAL_PAIR(ModuleEvent, StreamContext const&, ModuleCallingContext const&)
    // Around the launch of a batch, with the number of its events.
    SEPTUM_SIGNAL_PAIR(ModuleBatch, ModuleDescription const&, unsigned)
    // Before `acquire`, for which the flag is set, and before the event method; but only of the modules that were named
    // to `requestCallsOf`, so that all others stay as fast as they are.
    SEPTUM_SIGNAL(PreRequestedCall,
                  preRequestedCall,
                  PreSignal<StreamContext const&, ModuleCallingContext const&, bool>)
    // Any thread may call it with a module's id, once the job is planned. It holds for that stream's later calls.
    std::function<void(unsigned)> requestCallsOf;
    // Modules may leave something with such a service, by their stream, even if it watches no signal.
    bool hasStatefulService = false;
    // Once the work has ended. Devices are timed only if this is watched.
    SEPTUM_SIGNAL(DeviceWork, deviceWork, PostSignal<septum::DeviceWork const&>)
  };

}  // namespace edm

#undef SEPTUM_SIGNAL_PAIR
#undef SEPTUM_SIGNAL
