#include "HeterogeneousCore/Device/src/Timeline.h"

#include <chrono>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/ServiceRegistry/interface/ActivityRegistry.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal::offload {

  namespace {
    double secondsNow() {
      return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
    }

    struct DestroyEvent {
      void operator()(hipEvent_t event) const { static_cast<void>(hipEventDestroy(event)); }
    };
    using TimedEvent = std::unique_ptr<std::remove_pointer_t<hipEvent_t>, DestroyEvent>;

    TimedEvent recordOn(hipStream_t stream) {
      hipEvent_t made = nullptr;
      hipCheck(hipEventCreate(&made));
      TimedEvent event(made);
      hipCheck(hipEventRecord(made, stream));
      return event;
    }
  }  // namespace

  struct Timeline::Stages {
    struct End {
      char const* what;
      /// Null if the time is known.
      TimedEvent event;
      double seconds;
    };

    /// An event on an idle stream happens at once, which relates the device's clock to the host's.
    void readClocks() {
      septum::Stream const idle;
      TimedEvent const reference = recordOn(idle);
      hipCheck(hipEventSynchronize(reference.get()));
      double const now = secondsNow();
      for (End& end : ends) {
        float milliseconds = 0;
        hipCheck(hipEventElapsedTime(&milliseconds, end.event.get(), reference.get()));
        end.seconds = now - milliseconds * 1e-3;
      }
    }

    void emit() const {
      for (std::size_t stage = 1; stage < ends.size(); ++stage)
        if (ends[stage].what)
          module.registry->deviceWorkSignal_.emit({&module.description, ends[stage].what, stream.device, stream.index,
                                                   ends[stage - 1].seconds, ends[stage].seconds, events});
    }

    ModuleState const& module;
    DeviceStream const& stream;
    unsigned events;
    bool isHost;
    std::vector<End> ends = {};
  };

  Timeline::Timeline(ModuleState const& module, QueuedWork const& work, unsigned events) {
    if (!module.registry || module.registry->deviceWorkSignal_.empty())
      return;
    stages_ = std::make_shared<Stages>(Stages{module, work.stream, events, work.devices.isHost()});
    stamp(nullptr);
  }

  void Timeline::stamp(char const* what) {
    stages_->ends.push_back({what, stages_->isHost ? nullptr : recordOn(stages_->stream.handle), secondsNow()});
  }

  void Timeline::report() {
    if (!stages_)
      return;
    if (stages_->isHost)
      return stages_->emit();
    whenDone(stages_->stream.handle, [stages = stages_](std::exception_ptr const& error) {
      try {
        if (!error) {
          stages->readClocks();
          stages->emit();
        }
      } catch (std::exception const& failure) {
        edm::LogWarning("DeviceTimeline") << "Some device work is missing from the timeline: " << failure.what();
      }
    });
  }

}  // namespace septum::internal::offload
