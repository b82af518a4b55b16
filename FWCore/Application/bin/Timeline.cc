#include "FWCore/Application/bin/Timeline.h"

#include <fmt/format.h>

#include <chrono>
#include <iostream>

#include "FWCore/Planner/interface/Schedule.h"
#include "FWCore/ServiceRegistry/interface/ActivityRegistry.h"

namespace septum::internal {

  namespace {
    constexpr int hostTracks = 1, firstDeviceTracks = 2;
    constexpr unsigned rowsInStream = 100;

    double now() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }

    // A call's Pre and Post signals come on one thread, with no other call between them.
    thread_local double callBegin = 0;

    unsigned threadNumber() {
      static std::atomic<unsigned> count = 0;
      thread_local unsigned const number = ++count;
      return number;
    }

    std::string detailsOf(edm::StreamContext const& context) {
      edm::EventID const& id = context.eventID();
      return fmt::format(R"("run":{},"lumi":{},"event":{},"stream":{})", id.run(), id.luminosityBlock(), id.event(),
                         context.streamID().value());
    }
  }  // namespace

  Timeline::Timeline(std::string const& fileName, std::uint64_t maxSpans)
      : file_(fileName), maxSpans_(maxSpans), origin_(now()) {
    file_.stream() << R"({"displayTimeUnit":"ns","traceEvents":[)" << '\n';
  }

  void Timeline::watch(Options& options, edm::ActivityRegistry& registry) {
    processName_ = options.processName;
    auto const begin = [](auto const&...) { callBegin = now(); };
    auto const endOfTransition = [this](char const* category) {
      return [this, category](edm::ModuleDescription const& module) {
        endCall(toText(module.moduleLabel()), category, "");
      };
    };
    auto const endOfEventCall = [this](char const* category) {
      return [this, category](edm::StreamContext const& context, edm::ModuleCallingContext const& call) {
        endCall(quotedLabels_[call.moduleDescription()->id()], category, detailsOf(context), true);
      };
    };
#define SEPTUM_TIME(Signal, ...)                       \
  registry.pre##Signal##Signal_.connectPassive(begin); \
  registry.post##Signal##Signal_.connectPassive(__VA_ARGS__)
    SEPTUM_TIME(ModuleConstruction, endOfTransition("construction"));
    SEPTUM_TIME(ModuleBeginJob, endOfTransition("beginJob"));
    SEPTUM_TIME(ModuleEndJob, endOfTransition("endJob"));
    SEPTUM_TIME(ModuleEventAcquire, endOfEventCall("acquire"));
    SEPTUM_TIME(ModuleEvent, endOfEventCall("module"));
    SEPTUM_TIME(SourceEvent, [this](edm::StreamID) { endCall(quotedLabels_.front(), "source", "", true); });
    SEPTUM_TIME(ModuleBatch, [this](edm::ModuleDescription const& module, unsigned events) {
      endCall(toText(module.moduleLabel() + ": batch"), "batch", fmt::format(R"("events":{})", events));
    });
#undef SEPTUM_TIME
    registry.watchDeviceWork(this, &Timeline::addDeviceWork);
  }

  void Timeline::planned(Schedule const& schedule) {
    for (auto const& module : schedule.modules)
      quotedLabels_.push_back(toText(module->label()));
  }

  void Timeline::endCall(std::string_view quotedName,
                         char const* category,
                         std::string_view details,
                         bool isOfOneEvent) {
    add({{hostTracks, threadNumber()}, quotedName, category, callBegin, now(), details, isOfOneEvent});
  }

  void Timeline::addDeviceWork(DeviceWork const& work) {
    add({{firstDeviceTracks + work.device, (work.stream + 1) * rowsInStream + rowFor(work)},
         toText(work.module->moduleLabel() + ": " + work.what),
         "device",
         work.begin,
         work.end,
         fmt::format(R"("events":{})", work.events),
         work.events == 1});
  }

  // Viewers drop spans that overlap in a row, as these can: threads share streams, and a device's clock drifts.
  unsigned Timeline::rowFor(DeviceWork const& work) {
    std::scoped_lock const lock(mutex_);
    auto& ends = rowEnds_[{work.device, work.stream}];
    unsigned row = 0;
    while (row < ends.size() && row + 1 < rowsInStream && ends[row] > work.begin)
      ++row;
    (row == ends.size() ? ends.emplace_back() : ends[row]) = work.end;
    return row;
  }

  void Timeline::add(Span const& span) {
    if (++(span.isOfOneEvent ? eventSpans_ : otherSpans_) > maxSpans_)
      return;
    // Both ends are rounded alike, so that neighbours never seem to overlap.
    auto const nanoseconds = [this](double time) { return std::llround((time - origin_) * 1e9); };
    auto const begin = nanoseconds(span.begin), length = std::max(0LL, nanoseconds(span.end) - begin);
    // Not through the JSON library, which takes 3 µs for a span when optimised and 34 µs as this program is built,
    // against 0.5 µs: that would be most of the picture of a job of small modules. It does quote the names.
    auto const line =
        fmt::format(R"({{"ph":"X","pid":{},"tid":{},"name":{},"cat":"{}","ts":{:.3f},"dur":{:.3f},"args":{{{}}}}},)"
                    "\n",
                    span.track.first, span.track.second, span.quotedName, span.category, double(begin) / 1e3,
                    double(length) / 1e3, span.details);
    std::scoped_lock const lock(mutex_);
    if (named_.insert(span.track).second)
      name(span.track);
    file_.stream() << line;
  }

  void Timeline::name(Track track) {
    auto const [process, thread] = track;
    auto const give = [&](char const* what, std::string const& text) {
      Json const event{
          {"ph", "M"}, {"pid", track.first}, {"tid", track.second}, {"name", what}, {"args", {{"name", text}}}};
      file_.stream() << toText(event) << ",\n";
    };
    bool const isHost = process == hostTracks;
    give("process_name", isHost ? "cmsRun " + processName_ : fmt::format("device {}", process - firstDeviceTracks));
    give("thread_name",
         isHost ? fmt::format("thread {}", thread - 1) : fmt::format("stream {}", thread / rowsInStream - 1));
  }

  void Timeline::finish() {
    std::scoped_lock const lock(mutex_);
    std::uint64_t const spans = eventSpans_ + otherSpans_;
    std::uint64_t const lost =
        spans - std::min(eventSpans_.load(), maxSpans_) - std::min(otherSpans_.load(), maxSpans_);
    Json const end{{"ph", "i"},
                   {"s", "g"},
                   {"pid", hostTracks},
                   {"name", "end of job"},
                   {"ts", (now() - origin_) * 1e6},
                   {"args", {{"spans left out", lost}}}};
    file_.stream() << toText(end) << "\n]}\n";
    file_.commit();
    if (lost > 0)
      std::cerr << "The trace holds the first " << spans - lost << " of " << spans
                << " spans; --trace-limit changes that.\n";
  }

}  // namespace septum::internal
