#include "FWCore/Scheduler/interface/Tally.h"

#include <algorithm>
#include <iomanip>
#include <sstream>

#include "FWCore/MessageLogger/interface/MessageLogger.h"

namespace septum::internal {

  namespace {
    template <class T>
    void addTo(std::vector<T>& total, std::vector<T> const& part) {
      for (std::size_t i = 0; i < total.size(); ++i)
        total[i] += part[i];
    }

    /// Lines that start with one word, and hold right-aligned columns and then a name.
    class Report {
    public:
      explicit Report(char const* prefix) : prefix_(prefix) { text_ << std::fixed << std::setprecision(6); }

      std::ostream& line() { return text_ << '\n' << prefix_ << ' '; }
      void heading(std::string const& title) {
        text_ << '\n';
        line() << "---------- " << title << " ----------";
      }
      template <class... Columns>
      void row(std::string const& name, Columns const&... columns) {
        std::ostream& out = line();
        ((out << std::setw(10) << columns << ' '), ...) << name;
      }
      void log() const { edm::LogFwkVerbatim("FwkSummary") << text_.str().substr(1); }

    private:
      char const* prefix_;
      std::ostringstream text_;
    };

    Verdicts sumOf(std::vector<Verdicts> const& ends) {
      Verdicts total;
      for (auto const& end : ends)
        total += end;
      return total;
    }

    void reportPaths(Report& report, Tally const& tally, Paths const& paths, bool endPaths) {
      report.heading(endPaths ? "End-Path Summary" : "Path Summary");
      report.row("Name", "Trig Bit#", "Executed", "Passed", "Failed", "Error");
      for (std::size_t index = 0; index < paths.all().size(); ++index) {
        if (paths.all()[index].isEndPath != endPaths)
          continue;
        Verdicts const total = sumOf(tally.pathEnds[index]);
        std::size_t const bit = index - (endPaths ? paths.triggerNames().size() : 0);
        report.row(paths.all()[index].name, bit, total.run(), total.passed(), total.rejected(), total.failed());
      }
    }

    /// Also adds to how often each module was visited.
    void reportModulesOn(Report& report,
                         Path const& path,
                         std::vector<Verdicts> const& ends,
                         Modules const& modules,
                         std::vector<std::uint64_t>& visits) {
      report.heading((path.isEndPath ? "Modules in End-Path: " : "Modules in Path: ") + path.name);
      report.row("Name", "Position", "Visited", "Passed", "Failed", "Error");
      std::uint64_t reached = sumOf(ends).run();
      for (std::size_t position = 0; position < path.entries.size(); ++position) {
        Verdicts const& ended = ends[position];
        unsigned const id = path.entries[position].module;
        report.row(modules[id]->label(), position, reached, reached - ended.run(), ended.rejected(), ended.failed());
        visits[id] += reached;
        reached -= ended.run();
      }
    }

    bool isReported(Module const& module) { return !module.isSource() && !module.isDropped(); }

    void logVerdicts(Tally const& tally, Modules const& modules, Paths const& paths) {
      Report report("TrigReport");
      report.heading("Event Summary");
      report.line() << "Events total = " << tally.events.run() << " passed = " << tally.events.passed()
                    << " failed = " << tally.events.run() - tally.events.passed();
      reportPaths(report, tally, paths, false);
      reportPaths(report, tally, paths, true);
      std::vector<std::uint64_t> visits(modules.size());
      for (std::size_t index = 0; index < paths.all().size(); ++index)
        reportModulesOn(report, paths.all()[index], tally.pathEnds[index], modules, visits);

      report.heading("Module Summary");
      report.row("Name", "Visited", "Executed", "Passed", "Failed", "Error");
      for (auto const& module : modules) {
        Verdicts const& calls = tally.modules[module->id()];
        std::uint64_t const visited = std::max(visits[module->id()], calls.run());
        if (isReported(*module))
          report.row(module->label(), visited, calls.run(), calls.passed(), calls.rejected(), calls.failed());
      }
      report.log();
    }

    void logTimes(Tally const& tally, Modules const& modules, double wallSeconds, double cpuSeconds) {
      auto const each = [](double seconds, std::uint64_t count) { return count ? seconds / double(count) : 0.0; };
      std::uint64_t const events = tally.events.run();
      Report report("TimeReport");
      report.heading("Event Summary [sec]");
      report.line() << "event loop CPU/event = " << each(cpuSeconds, events);
      report.line() << "event loop Real/event = " << each(wallSeconds, events);
      report.heading("Module Summary [Real sec]");
      report.row("Name", "per event", "per exec", "total");
      for (auto const& module : modules) {
        double const seconds = tally.secondsOf(module->id());
        if (isReported(*module))
          report.row(module->label(), each(seconds, events), each(seconds, tally.modules[module->id()].run()), seconds);
      }
      report.log();
    }
  }  // namespace

  Verdicts& Verdicts::operator+=(Verdicts const& other) {
    for (std::size_t i = 0; i < counts.size(); ++i)
      counts[i] += other.counts[i];
    return *this;
  }

  Tally::Tally(std::size_t moduleCount, Paths const& paths) : modules(moduleCount), ticks(moduleCount) {
    for (Path const& path : paths.all())
      pathEnds.emplace_back(path.entries.size() + 1);
  }

  Tally& Tally::operator+=(Tally const& other) {
    events += other.events;
    addTo(modules, other.modules);
    addTo(ticks, other.ticks);
    for (std::size_t path = 0; path < pathEnds.size(); ++path)
      addTo(pathEnds[path], other.pathEnds[path]);
    return *this;
  }

  void logSummary(
      Tally const& tally, Modules const& modules, Paths const& paths, double wallSeconds, double cpuSeconds) {
    logVerdicts(tally, modules, paths);
    logTimes(tally, modules, wallSeconds, cpuSeconds);
  }

}  // namespace septum::internal
