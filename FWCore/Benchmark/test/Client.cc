#include "FWCore/Benchmark/test/Client.h"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <cmath>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

#include "FWCore/CallLog/interface/detail/Layers.h"
#include "FWCore/Utilities/interface/Allowance.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    using Figure = Benchmark::Figure;

    constexpr long mostCalls = 100'000'000;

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

    std::string resultOf(Figure const& figure) {
      return figure.value ? withUnit(*figure.value, figure.unit) : "not measured";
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
      throw std::invalid_argument(benchFlag(name) + " takes a number, not '" + given + "'.");
    return value;
  }

  long Client::integer(std::string const& name, long fallback, long lowest, long highest) {
    double const value = number(name, 0);
    if (!options_.contains(name))
      return fallback;
    bool const fitsLong = std::abs(value) < 0x1p63 && value == std::floor(value);
    if (!fitsLong || static_cast<long>(value) < lowest || static_cast<long>(value) > highest)
      throw std::invalid_argument(benchFlag(name) + " takes a whole number from " + std::to_string(lowest) + " to " +
                                  std::to_string(highest) + ", not '" + options_.at(name) + "'.");
    return static_cast<long>(value);
  }

  std::string Client::choice(std::string const& name, std::vector<std::string> const& allowed) {
    std::string given = text(name, allowed.at(0));
    if (std::ranges::find(allowed, given) == allowed.end())
      throw std::invalid_argument(benchFlag(name) + " takes one of " + join(allowed) + ", not '" + given + "'." +
                                  (given.size() > 1 ? didYouMean(given, allowed) : ""));
    return given;
  }

  void Client::requireMemory(double bytes) {
    auto const present = static_cast<double>(Allowance().memoryBytes());
    if (bytes > present)
      throw std::invalid_argument("These sizes need " + withUnit(bytes / 1e9, "GB") +
                                  " of memory, and this machine has " + withUnit(present / 1e9, "GB") + ".");
  }

  void Client::describe(std::string const& name, std::string const& value) { descriptions_.emplace_back(name, value); }

  void Client::refuseUnknownOptions() const {
    std::vector<std::string> flags;
    for (auto const& name : known_)
      flags.push_back(benchFlag(name));
    for (auto const& [name, value] : options_)
      if (!known_.contains(name))
        throw std::invalid_argument("This benchmark has no option " + benchFlag(name) + "; it has " + join(flags) +
                                    "." + didYouMean(benchFlag(name), flags));
  }

  double Client::measure(std::string const& name,
                         Work work,
                         std::function<void()> const& call,
                         std::function<bool()> const& isCorrect,
                         std::function<void()> const& prepare) {
    refuseUnknownOptions();
    std::vector<double> times(integer("i", 10, 1, mostCalls));
    auto const timeOneCall = [&] {
      if (prepare)
        prepare();
      auto const start = std::chrono::steady_clock::now();
      call();
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    for (long left = integer("warm-up", 1, 0, mostCalls); left > 0; --left)
      timeOneCall();
    std::ranges::generate(times, timeOneCall);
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

  void Client::runPython(std::string const& module, std::map<std::string, std::string> const& options) {
    refuseUnknownOptions();
    char const* const python = std::getenv("SEPTUM_PYTHON");
    Words command{python ? python : "python3", "-P", "-m", module};
    for (auto const& [name, value] : options)
      command.push_back("--" + name + '=' + value);
    forEachLineOf(command, [this](std::string const& line) {
      auto const given = nlohmann::json::parse(line);
      auto const number = [&](char const* key) {
        return given.at(key).is_null() ? std::nullopt : std::optional(given.at(key).get<double>());
      };
      auto const text = [&](char const* key) { return given.at(key).get<std::string>(); };
      Figure const figure{text("name"),      number("value"),    text("unit"),
                          number("at_most"), number("at_least"), text("note")};
      // These take minutes, so each is shown as it comes.
      std::cerr << figure.name << ": " << resultOf(figure) << (figure.note.empty() ? "" : "; ") << figure.note << '\n';
      report(figure);
    });
  }

  void Client::printTable(std::ostream& out) const {
    for (auto const& [name, value] : descriptions_)
      out << name << ": " << value << '\n';
    if (!descriptions_.empty())
      out << '\n';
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
      row(figure.name, resultOf(figure), targetOf(figure), verdict + figure.note);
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
    auto described = nlohmann::ordered_json::object();
    for (auto const& [name, value] : descriptions_)
      described[name] = value;
    nlohmann::ordered_json const all{{"benchmark", benchmark}, {"description", described}, {"figures", figures}};
    out << all.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) << '\n';
  }

}  // namespace septum::internal
