#pragma once

namespace septum::internal {

  /// Every phase in which a module is called. They are symmetric around `Event`.
  enum class Phase : unsigned char {
    Construction,
    BeginJob,
    BeginStream,
    GlobalBeginRun,
    StreamBeginRun,
    GlobalBeginLumi,
    StreamBeginLumi,
    Event,
    StreamEndLumi,
    GlobalEndLumi,
    StreamEndRun,
    GlobalEndRun,
    EndStream,
    EndJob,
  };
  inline constexpr unsigned phaseCount = static_cast<unsigned>(Phase::EndJob) + 1;

  constexpr bool isBegin(Phase phase) { return phase < Phase::Event; }
  constexpr Phase beginOf(Phase phase) {
    return isBegin(phase) ? phase : static_cast<Phase>(2 * static_cast<int>(Phase::Event) - static_cast<int>(phase));
  }

  /// "beginJob", "global begin run", "event", ...
  char const* nameOf(Phase phase);

}  // namespace septum::internal
