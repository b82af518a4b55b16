#include "FWCore/MessageLogger/interface/Logging.h"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <ctime>
#include <iterator>
#include <list>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "FWCore/MessageLogger/src/Destination.h"
#include "FWCore/MessageLogger/src/Settings.h"
#include "FWCore/Utilities/interface/CallContext.h"
#include "FWCore/Utilities/interface/FileClaim.h"

namespace septum::internal {
  namespace {

    struct Logger {
      Logger(LogSettings logSettings, Logger const* earlier) : settings{std::move(logSettings)}, previous{earlier} {
        for (auto const& destination : settings.destinations) {
          destinations.emplace_back(destination);
        }
      }

      LogSettings const settings;
      std::vector<Destination> destinations;
      // No logger is ever freed: a message may still be open, or come from a static destructor.
      Logger const* previous;
      bool numbersOnStderr = true;

      Quota quotaForNumbered(DestinationSettings const& destination, std::string_view category) const {
        Quota quota = destination.quotaFor(Severity::fwkInfo, category);
        quota.limit = numbersOnStderr || destination.output != "cerr" ? quota.limit : 0;
        return quota;
      }
    };

    // One for all destinations of all loggers, since cout and cerr often end in the same place.
    constinit std::mutex outputMutex;

    std::atomic<Logger*>& currentLogger() {
      static std::atomic<Logger*> logger{new Logger{{}, nullptr}};
      return logger;
    }

    std::string_view callingModuleLabel() {
      return currentCall != nullptr && currentCall->module != nullptr ? currentCall->module->moduleLabel()
                                                                      : std::string_view{};
    }

    bool moduleMayLog(LogSettings const& settings, Severity severity, std::string_view label) {
      if (severity == Severity::debug && !settings.debugModules.contains("*") &&
          !settings.debugModules.contains(label)) {
        return false;
      }
      auto const suppressed = settings.suppressed.find(label);
      return suppressed == settings.suppressed.end() || severity > suppressed->second;
    }

    // "A|B" puts a message in both categories.
    template <class F>
    void forEachCategory(std::string_view categories, F const& visit) {
      for (auto bar = categories.find('|'); bar != std::string_view::npos; bar = categories.find('|')) {
        visit(categories.substr(0, bar));
        categories.remove_prefix(bar + 1);
      }
      visit(categories);
    }

    std::string describeModule() {
      // In the order of Phase.
      constexpr std::array<char const*, phaseCount> methods{
          "@ctor",           "@beginJob",  "@beginStream",     "@beginRun",
          "@streamBeginRun", "@beginLumi", "@streamBeginLumi", "",
          "@streamEndLumi",  "@endLumi",   "@streamEndRun",    "@endRun",
          "@endStream",      "@endJob"};
      if (currentCall == nullptr || currentCall->module == nullptr) {
        return "(NoModuleName)";
      }
      return currentCall->module->moduleName() + ':' + currentCall->module->moduleLabel() +
             methods[static_cast<std::size_t>(currentCall->phaseContext->phase)];
    }

    std::string describePhaseContext() {
      if (currentCall == nullptr) {
        return {};
      }
      auto const& phaseContext = *currentCall->phaseContext;
      if (phaseContext.phase < Phase::GlobalBeginRun || phaseContext.phase > Phase::GlobalEndRun) {
        return phaseContext.phase < Phase::Event ? " pre-events" : " post-events";
      }
      auto const id = phaseContext.id();
      auto text = " Run: " + std::to_string(id.run());
      if (phaseContext.phase == Phase::Event) {
        text += " Event: " + std::to_string(id.event());
      } else if (phaseContext.phase >= Phase::GlobalBeginLumi && phaseContext.phase <= Phase::GlobalEndLumi) {
        text += " Lumi: " + std::to_string(id.luminosityBlock());
      }
      return text;
    }

    std::string timeStamp() {
      auto const now = std::time(nullptr);
      std::tm local{};
      std::array<char, 64> text{};
      return {text.data(), std::strftime(text.data(), text.size(), " %d-%b-%Y %H:%M:%S %Z", localtime_r(&now, &local))};
    }

    // A message's text, with the header for each destination that shows it.
    struct Draft final : std::ostringstream {
      struct Delivery {
        Destination* destination;
        std::string header;
      };
      std::vector<Delivery> deliveries;
    };

    // The first of the message's categories that the destination shows; all of them count it.
    std::optional<std::string_view> admittingCategory(Destination& destination,
                                                      Severity severity,
                                                      std::string_view categories,
                                                      std::string_view label) {
      std::optional<std::string_view> first;
      forEachCategory(categories, [&](std::string_view category) {
        if (destination.notices(severity, category)) {
          std::scoped_lock const lock{outputMutex};
          if (destination.admit(severity, category, label) && !first) {
            first = category;
          }
        }
      });
      return first;
    }

    std::string makeHeader(Severity severity, std::string_view category, bool withTime, char const* file, int line) {
      constexpr std::string_view letters = "difwes";
      auto header = std::string{"%MSG-"} + letters[indexOf(severity)] + ' ' + std::string{category} + ":  " +
                    describeModule() + (withTime ? ' ' + timeStamp() : "") + describePhaseContext();
      if (file != nullptr) {
        std::string const path = file;
        header += ' ' + path.substr(path.rfind('/') + 1) + ':' + std::to_string(line);
      }
      return header + '\n';
    }

  }  // namespace

  Message::Message(Severity severity, bool verbatim, std::string_view category, char const* file, int line) {
    auto& logger = *currentLogger().load();
    auto const label = callingModuleLabel();
    if (!moduleMayLog(logger.settings, severity, label)) {
      return;
    }
    std::vector<Draft::Delivery> deliveries;
    for (auto& destination : logger.destinations) {
      if (auto const shownAs = admittingCategory(destination, severity, category, label)) {
        deliveries.push_back(
            {&destination,
             verbatim ? "" : makeHeader(severity, *shownAs, destination.settings().timeStamps, file, line)});
      }
    }
    if (!deliveries.empty()) {
      auto* draft = new Draft;
      draft->deliveries = std::move(deliveries);
      text_ = draft;
    }
  }

  void Message::appendFormatted(fmt::string_view format, fmt::format_args arguments) {
    std::string formatted;
    fmt::vformat_to(std::back_inserter(formatted), format, arguments);
    *text_ << formatted;
  }

  void Message::send() noexcept {
    std::unique_ptr<Draft const> const draft{static_cast<Draft*>(text_)};
    try {
      for (auto const& [destination, header] : draft->deliveries) {
        auto const whole = header + draft->str() + (header.empty() ? "\n" : "\n%MSG\n");
        std::scoped_lock const lock{outputMutex};
        destination->write(whole);
      }
    } catch (std::exception const& error) {
      std::fprintf(stderr, "The MessageLogger lost a message: %s\n", error.what());
    }
  }

  bool isEnabled(Severity severity) {
    auto const& settings = currentLogger().load()->settings;
    return moduleMayLog(settings, severity, callingModuleLabel()) &&
           std::ranges::any_of(settings.destinations, [&](auto const& shown) { return severity >= shown.threshold; });
  }

  void configureLogging(edm::ParameterSet const& messageLogger) {
    LogSettings settings = readLogSettings(messageLogger);
    static std::list<FileClaim> claims;  // of the current logger alone
    claims.clear();
    for (auto const& destination : settings.destinations) {
      if (destination.output != "cerr" && destination.output != "cout") {
        claims.emplace_back(destination.output, FileClaim::Use::Output);
      }
    }
    currentLogger() = new Logger{std::move(settings), currentLogger()};
  }

  void finishLogging() { edm::LogStatistics(); }

  std::uint64_t reportInterval(std::string_view category) {
    int interval = 0;
    auto const& logger = *currentLogger().load();
    for (auto const& destination : logger.settings.destinations) {
      if (auto const quota = logger.quotaForNumbered(destination, category); quota.limit != 0) {
        interval = std::gcd(interval, quota.reportEvery);
      }
    }
    return static_cast<std::uint64_t>(interval);
  }

  bool withholdFromStderr(std::string_view category) {
    auto& logger = *currentLogger().load();
    logger.numbersOnStderr = false;
    return std::ranges::any_of(logger.settings.destinations, [&](auto const& destination) {
      return destination.output == "cerr" && destination.quotaFor(Severity::fwkInfo, category).limit != 0;
    });
  }

  void logNumbered(std::string_view category, std::uint64_t ordinal, std::string_view text) {
    auto& logger = *currentLogger().load();
    for (auto& destination : logger.destinations) {
      if (shows(logger.quotaForNumbered(destination.settings(), category), ordinal)) {
        auto const line = std::string{text} + '\n';
        std::scoped_lock const lock{outputMutex};
        destination.write(line);
      }
    }
  }

}  // namespace septum::internal

void edm::LogStatistics() {
  std::scoped_lock const lock{septum::internal::outputMutex};
  for (auto& destination : septum::internal::currentLogger().load()->destinations) {
    destination.writeStatistics();
  }
}
