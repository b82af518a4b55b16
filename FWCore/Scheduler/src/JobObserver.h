#pragma once

namespace edm {
  class ActivityRegistry;
}

namespace septum::internal {

  class Schedule;
  struct Options;
  struct Tally;

  /// Like a service, but chosen by the program that runs the job. It sees the plan, and outlives a job that fails.
  class JobObserver {
  public:
    virtual ~JobObserver() = default;

    /// Before any service or module is constructed. It may set `keepsTally`.
    virtual void watch(Options&, edm::ActivityRegistry&) {}
    virtual void planned(Schedule const&) {}
    /// After the last event, even of a job that has failed; but only with `keepsTally`.
    virtual void counted(Schedule const&, Tally const&, double /*loopSeconds*/) {}
  };

}  // namespace septum::internal
