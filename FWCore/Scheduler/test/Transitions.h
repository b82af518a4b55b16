#pragma once

#include <set>

#include "FWCore/Scheduler/test/Reference.h"

// The rules for everything but events: who is called, and in which order.
namespace septum::test {

  using internal::Phase;

  /// A phase, and what it is for. Runs, lumis and streams count from 1 here, so that 0 can stand for none.
  struct Moment {
    auto operator<=>(Moment const&) const = default;

    std::string describe() const {
      return nameOf(phase) + (" (run " + std::to_string(run)) + ", lumi " + std::to_string(lumi) + ", stream " +
             std::to_string(stream) + ")";
    }

    Phase phase;
    unsigned run, lumi, stream;
  };

  struct Call {
    auto operator<=>(Call const&) const = default;

    unsigned module;
    Moment moment;
  };

  /// The end for a begin, and the begin for an end.
  inline Phase partnerOf(Phase phase) { return Phase(2 * int(Phase::Event) - int(phase)); }

  inline bool takesPart(ModuleModel const& module, Phase phase) {
    using enum Phase;
    Phase const begin = std::min(phase, partnerOf(phase));
    bool const isOnStream = begin == BeginStream || begin == StreamBeginRun || begin == StreamBeginLumi;
    if (module.isQuiet)
      return false;
    if (module.role == Role::Output)
      return begin == BeginJob || phase == GlobalEndLumi || phase == GlobalEndRun;
    switch (module.kind) {
      case Kind::Stream:
      case Kind::StreamExternal:
        return isOnStream;
      case Kind::One:
        return begin == BeginJob || begin == GlobalBeginRun;
      case Kind::OneWatchingLumis:
      case Kind::Legacy:
        return !isOnStream;
      default:
        return true;
    }
  }

  /// Sorted. It is what a job with no fatal exception must call, each once.
  inline std::vector<Call> expectedTransitions(Layout const& layout) {
    JobModel const& job = layout.job;
    std::set<Moment> moments;
    auto const add = [&](Phase global, Phase onStream, unsigned run, unsigned lumi) {
      for (unsigned stream = 0; stream <= job.streams; ++stream)
        for (Phase const phase : {stream ? onStream : global, partnerOf(stream ? onStream : global)})
          moments.insert({phase, run, lumi, stream});
    };
    add(Phase::BeginJob, Phase::BeginStream, 0, 0);
    for (auto const& id : job.items) {
      add(Phase::GlobalBeginRun, Phase::StreamBeginRun, id.run(), 0);
      if (id.luminosityBlock() != 0)
        add(Phase::GlobalBeginLumi, Phase::StreamBeginLumi, id.run(), id.luminosityBlock());
    }
    std::vector<Call> calls;
    for (unsigned module = 0; module < job.modules.size(); ++module)
      for (Moment const& moment : moments)
        if (layout.modules[module].isKept && takesPart(job.modules[module], moment.phase))
          calls.push_back({module, moment});
    return calls;
  }

  inline unsigned concurrentLumis(Layout const& layout) {
    for (unsigned module = 0; module < layout.modules.size(); ++module)
      if (Kind const kind = layout.job.modules[module].kind; kind == Kind::OneWatchingLumis || kind == Kind::Legacy)
        if (layout.modules[module].isKept && !layout.job.modules[module].isQuiet)
          return 1;
    return std::min(layout.job.lumis, layout.job.streams);
  }

  inline bool doStreamsWatchLumis(Layout const& layout) {
    for (unsigned module = 0; module < layout.modules.size(); ++module)
      if (layout.modules[module].isKept && takesPart(layout.job.modules[module], Phase::StreamBeginLumi))
        return true;
    return false;
  }

  /// Whether all calls for `a` must have returned before any for `b` is made.
  inline bool mustPrecede(Moment const& a, Moment const& b, unsigned lumisAtATime, bool streamsWatchLumis) {
    using enum Phase;
    auto const differ = [](unsigned x, unsigned y) { return x != 0 && y != 0 && x != y; };
    if (differ(a.run, b.run))
      return a.run < b.run;
    if (differ(a.lumi, b.lumi))
      return a.lumi + (streamsWatchLumis && a.stream != 0 && a.stream == b.stream ? 1 : lumisAtATime) <= b.lumi;
    // The events of a module that does not watch lumis have none here.
    if ((a.phase == Event && a.lumi == 0 && b.lumi != 0) || (b.phase == Event && b.lumi == 0 && a.lumi != 0))
      return false;
    // One stream may begin a lumi before another has entered its run, and likewise at the end.
    bool const isFree = (a.phase == StreamBeginRun && b.phase == GlobalBeginLumi) ||
                        (a.phase == GlobalEndLumi && b.phase == StreamEndRun);
    return a.phase < b.phase && !differ(a.stream, b.stream) && !isFree;
  }

}  // namespace septum::test
