#include "FWCore/Benchmark/test/Client.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <iomanip>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

#include "FWCore/Utilities/src/Names.h"

namespace septum::internal {

  namespace {
    using Figure = Benchmark::Figure;

    std::string flagOf(std::string const& name) { return (name.size() == 1 ? "-" : "--") + name; }

    std::string withUnit(double value, std::string const& unit) {
      std::ostringstream text;
      if (std::abs(value) >= 100)
        text << std::llround(value);
      else
        text << std::setprecision(3) << value;
      return text.str() + (unit.empty() ? "" : " " + unit);
    }

    std::optional<bool> meetsTarget(Figure const& figure) {
      if (!figure.value || (!figure.atMost && !figure.atLeast))
        return std::nullopt;
      return *figure.value <= figure.atMost.value_or(INFINITY) && *figure.value >= figure.atLeast.value_or(-INFINITY);
    }

    std::string targetOf(Figure const& figure) {
      if (figure.atMost)
        return "<= " + withUnit(*figure.atMost, figure.unit);
      return figure.atLeast ? ">= " + withUnit(*figure.atLeast, figure.unit) : "";
    }

    template <class T>
    nlohmann::ordered_json orNull(std::optional<T> const& value) {
      return value ? nlohmann::ordered_json(*value) : nullptr;
    }
  }  // namespace

  std::string Client::text(std::string const& name, std::string const& fallback) {
    known_.insert(name);
    return options_.contains(name) ? options_.at(name) : fallback;
  }

  double Client::number(std::string const& name, double fallback) {
    std::string const given = text(name, "");
    if (!options_.contains(name))
      return fallback;
    double value = 0;
    auto const [end, error] = std::from_chars(given.data(), given.data() + given.size(), value);
    if (error != std::errc() || end != given.data() + given.size() || !std::isfinite(value))
      throw std::invalid_argument(flagOf(name) + " takes a number, not '" + given + "'.");
    return value;
  }

  void Client::refuseUnknownOptions() const {
    std::vector<std::string> flags;
    for (auto const& name : known_)
      flags.push_back(flagOf(name));
    for (auto const& [name, value] : options_)
      if (!known_.contains(name))
        throw std::invalid_argument("This benchmark has no option " + flagOf(name) + "; it has " + join(flags) + "." +
                                    didYouMean(flagOf(name), flags));
  }

  double Client::measure(std::string const& name,
                         Work work,
                         std::function<void()> const& call,
                         std::function<bool()> const& isCorrect) {
    refuseUnknownOptions();
    double const iterations = number("i", 10);
    if (iterations < 1 || iterations > 1e8)
      throw std::invalid_argument("-i takes a number from 1 to 100000000.");
    call();
    std::vector<double> times(static_cast<std::size_t>(iterations));
    for (double& seconds : times) {
      auto const start = std::chrono::steady_clock::now();
      call();
      seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }
    if (!isCorrect())
      throw std::runtime_error("'" + name + "' gave a wrong result.");
    std::ranges::sort(times);
    double const median = times[times.size() / 2];
    report({name + ": median time", median * 1e6, "us"});
    if (work.bytes > 0)
      report({name + ": bandwidth", work.bytes / median / 1e9, "GB/s"});
    if (work.operations > 0)
      report({name + ": speed", work.operations / median / 1e9, "GFLOP/s"});
    return median;
  }

  void Client::countInstructions(Figure figure, Words const& fewer, Words const& more, double units) {
    refuseUnknownOptions();
    if (canCountInstructions())
      figure.value = (internal::countInstructions(more) - internal::countInstructions(fewer)) / units;
    else
      figure.note = std::string("needs ") + countingNeeds;
    report(std::move(figure));
  }

  void Client::report(Figure figure) {
    refuseUnknownOptions();
    figures_.push_back(std::move(figure));
  }

  void Client::printTable(std::ostream& out) const {
    std::size_t width = 0;
    for (Figure const& figure : figures_)
      width = std::max(width, figure.name.size());
    auto const row = [&](auto const& name, auto const& value, auto const& target, std::string const& remark) {
      std::ostringstream line;
      line << std::left << std::setw(static_cast<int>(width + 2)) << name << std::setw(16) << value << std::setw(14)
           << target << remark;
      out << line.str().substr(0, line.str().find_last_not_of(' ') + 1) << '\n';
    };
    row("Measure", "Result", "Target", "");
    for (Figure const& figure : figures_) {
      auto const met = meetsTarget(figure);
      std::string const verdict = !met ? "" : *met ? "met     " : "MISSED  ";
      row(figure.name, figure.value ? withUnit(*figure.value, figure.unit) : "not measured", targetOf(figure),
          verdict + figure.note);
    }
  }

  void Client::printJson(std::ostream& out, std::string const& benchmark) const {
    auto figures = nlohmann::ordered_json::array();
    for (Figure const& figure : figures_)
      figures.push_back({{"name", figure.name},
                         {"value", orNull(figure.value)},
                         {"unit", figure.unit},
                         {"atMost", orNull(figure.atMost)},
                         {"atLeast", orNull(figure.atLeast)},
                         {"met", orNull(meetsTarget(figure))},
                         {"note", figure.note}});
    out << nlohmann::ordered_json{{"benchmark", benchmark}, {"figures", figures}}.dump(2) << '\n';
  }

}  // namespace septum::internal
