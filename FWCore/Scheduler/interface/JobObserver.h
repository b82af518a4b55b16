#pragma once

namespace edm {
  class ActivityRegistry;
  class InputSource;
}  // namespace edm

namespace septum::internal {

  class LoopView;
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
    /// May give a source to read from in place of the job's own. That one then keeps the limits on the input too.
    virtual edm::InputSource* wrapSource(Schedule&, Options const&) { return nullptr; }
    /// Once the logger is set up, and before any module begins.
    virtual void jobBegins() {}
    /// Around the event loop, which may be used in between.
    virtual void loopBegins(LoopView&) {}
    virtual void loopEnds() {}
    /// After the last event, even of a job that has failed; but only with `keepsTally`.
    virtual void counted(Schedule const&, Tally const&, double /*loopSeconds*/) {}
  };

}  // namespace septum::internal
