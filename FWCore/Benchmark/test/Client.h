#pragma once

#include <iosfwd>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "FWCore/Benchmark/interface/Benchmark.h"
#include "FWCore/Benchmark/test/Process.h"

namespace septum::internal {

  /// Runs one benchmark function, and prints what it has measured.
  class Client final : public Benchmark {
  public:
    /// Options are by name, without their dashes.
    explicit Client(std::map<std::string, std::string> options) : options_(std::move(options)) {}

    std::string text(std::string const& name, std::string const& fallback) override;
    double number(std::string const& name, double fallback) override;
    long integer(std::string const& name, long fallback, long lowest, long highest) override;
    std::string choice(std::string const& name, std::vector<std::string> const& allowed) override;
    void requireMemory(double bytes) override;
    void describe(std::string const& name, std::string const& value) override;
    double measure(std::string const& name,
                   Work work,
                   std::function<void()> const& call,
                   std::function<bool()> const& isCorrect,
                   std::function<void()> const& prepare) override;
    void countInstructions(Figure figure, Words const& fewer, Words const& more, double units) override;
    void report(Figure figure) override;
    void runPython(std::string const& module, std::map<std::string, std::string> const& options) override;

    bool hasFigures() const { return !figures_.empty(); }
    void printTable(std::ostream& out) const;
    void printJson(std::ostream& out, std::string const& benchmark) const;

  private:
    void refuseUnknownOptions() const;

    std::map<std::string, std::string> options_;
    std::set<std::string> known_ = {"i", "warm-up"};
    std::vector<std::pair<std::string, std::string>> descriptions_;
    std::vector<Figure> figures_;
  };

}  // namespace septum::internal
