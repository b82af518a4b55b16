#include "HeterogeneousCore/Device/src/Timeline.h"

#include <chrono>
#include <vector>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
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

    void emitStage(Timeline::Subject const& subject, Timeline::Stage stage, double begin, double end) {
      constexpr char const* names[] = {nullptr, "upload", "kernels", "download"};
      if (char const* const what = names[static_cast<int>(stage)])
        subject.registry.deviceWorkSignal_.emit(
            {&subject.module, what, subject.stream.device, subject.stream.index, begin, end, subject.events});
    }

    class HostClockTimeline final : public Timeline {
    public:
      explicit HostClockTimeline(Subject const& subject) : subject_(subject) {}

    private:
      void endStage(Stage stage) override {
        if (stage != Stage::Download)
          (stage == Stage::Kernels ? end_ : begin_) = secondsNow();
      }
      void report() override { emitStage(subject_, Stage::Kernels, begin_, end_); }

      Subject subject_;
      double begin_ = 0, end_ = 0;
    };

    class DeviceEventTimeline final : public Timeline, public std::enable_shared_from_this<DeviceEventTimeline> {
    public:
      explicit DeviceEventTimeline(Subject const& subject) : subject_(subject) { endStage(Stage::Other); }

    private:
      struct StageEnd {
        Stage stage;
        TimedEvent event;
      };

      void endStage(Stage stage) override { ends_.push_back({stage, recordOn(subject_.stream.handle)}); }

      void report() override {
        whenDone(subject_.stream.handle, [self = shared_from_this()](std::exception_ptr const& error) {
          try {
            if (!error)
              self->emitAll();
          } catch (std::exception const& failure) {
            edm::LogWarning("DeviceTimeline") << "Some device work is missing from the timeline: " << failure.what();
          }
        });
      }

      void emitAll() const {
        // An event on an idle stream happens at once, which relates the device's clock to the host's.
        septum::Stream const idle;
        TimedEvent const reference = recordOn(idle);
        hipCheck(hipEventSynchronize(reference.get()));
        double const now = secondsNow();
        double begin = 0;
        for (auto const& [stage, event] : ends_) {
          float milliseconds = 0;
          hipCheck(hipEventElapsedTime(&milliseconds, event.get(), reference.get()));
          double const end = now - milliseconds * 1e-3;
          emitStage(subject_, stage, std::exchange(begin, end), end);
        }
      }

      Subject subject_;
      std::vector<StageEnd> ends_;
    };
  }  // namespace

  std::shared_ptr<Timeline> timelineByHostClock(Timeline::Subject const& subject) {
    return std::make_shared<HostClockTimeline>(subject);
  }

  std::shared_ptr<Timeline> timelineByDeviceEvents(Timeline::Subject const& subject) {
    return std::make_shared<DeviceEventTimeline>(subject);
  }

}  // namespace septum::internal::offload
