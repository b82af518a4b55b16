#include "FWCore/MessageLogger/src/Settings.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/Utilities/interface/Exception.h"
#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {
  namespace {

    using Names = std::vector<std::string>;

    // In the order of Severity.
    constexpr std::array suppressLists{"suppressDebug", "suppressInfo", "suppressFwkInfo", "suppressWarning",
                                       "suppressError"};

    Names const quotaParameters{"limit", "reportEvery", "timespan"};
    // Lines are never wrapped, so noLineBreaks and lineLength have nothing to change.
    Names const displayParameters{"threshold", "statisticsThreshold", "noTimeStamps", "noLineBreaks", "lineLength"};
    Names const destinationParameters{"enable", "enableStatistics", "resetStatistics"};
    Names const fileParameters{"filename", "extension", "output"};

    Names operator+(Names names, Names const& more) {
      names.insert(names.end(), more.begin(), more.end());
      return names;
    }

    // One PSet of the configuration, which knows its path for the sake of error messages.
    class Section {
    public:
      Section(edm::ParameterSet parameters, std::string path)
          : parameters_{std::move(parameters)}, path_{std::move(path)} {}

      Section operator[](std::string const& name) const { return {get(name, edm::ParameterSet{}), pathOf(name)}; }

      template <class T>
      T get(std::string const& name, T const& fallback) const {
        try {
          return parameters_.getUntrackedParameter<T>(name, fallback);
        } catch (cms::Exception& error) {
          error.addContext("Reading " + pathOf(name));
          throw;
        }
      }

      Names subsections() const { return parameters_.getParameterNamesForType<edm::ParameterSet>(false); }

      // Any untracked PSet passes, since it may be a category.
      void refuseAllBut(Names const& known) const {
        auto const accepted = known + subsections();
        for (auto const& name : parameters_.getParameterNames()) {
          if (parameters_.existsAs<edm::ParameterSet>(name, true)) {
            refuse(name, "must be a cms.untracked.PSet.");
          }
          if (!name.starts_with('@') && std::ranges::find(accepted, name) == accepted.end()) {
            refuse(name, "is not a parameter of the logger." + didYouMean(name, known) +
                             (known.empty() ? "" : " Known here: " + join(known) + "."));
          }
        }
      }

      [[noreturn]] void refuse(std::string const& name, std::string const& reason) const {
        throw edm::Exception(edm::errors::Configuration) << pathOf(name) << ' ' << reason;
      }

    private:
      std::string pathOf(std::string const& name) const { return path_ + '.' + name; }

      edm::ParameterSet parameters_;
      std::string path_;
    };

    Severity readSeverity(Section const& section, std::string const& name, Severity fallback) {
      auto const text = section.get<std::string>(name, severityNames[indexOf(fallback)]);
      auto const found = std::ranges::find(severityNames, text);
      if (found == severityNames.end()) {
        Names const choices(severityNames.begin(), severityNames.end());
        section.refuse(name, "is '" + text + "', not one of " + join(choices) + "." + didYouMean(text, choices));
      }
      return static_cast<Severity>(found - severityNames.begin());
    }

    // Each value comes from the last section that sets it.
    Quota readQuota(std::initializer_list<Section> sections) {
      Quota quota;
      for (auto const& section : sections) {
        quota.limit = section.get("limit", quota.limit);
        quota.reportEvery = std::max(1, section.get("reportEvery", quota.reportEvery));
        quota.timespan = std::max(0, section.get("timespan", quota.timespan));
      }
      return quota;
    }

    // The subsections that are not destinations or defaults. The severities are among them.
    Names categoriesOf(Section const& section, Names const& reserved) {
      auto names = section.subsections();
      std::erase_if(names, [&](auto const& name) { return std::ranges::find(reserved, name) != reserved.end(); });
      for (auto const& name : names) {
        section[name].refuseAllBut(quotaParameters);
      }
      return names;
    }

    std::string fileNameOf(Section const& section, std::string const& label) {
      auto const name = section.get("output", section.get("filename", label));
      auto const extension = section.get<std::string>("extension", "");
      if (!extension.empty()) {
        return name + (extension.starts_with('.') ? "" : ".") + extension;
      }
      bool const hasExtension = name.find('.', name.rfind('/') + 1) != std::string::npos;
      return hasExtension || name == "cerr" || name == "cout" ? name : name + ".log";
    }

    DestinationSettings readDestination(Section const& top, Section const& own, std::string output) {
      auto const topDefault = top["default"];
      auto const ownDefault = own["default"];
      DestinationSettings settings{.output = std::move(output), .threshold = Severity::info};
      for (auto const& section : {topDefault, ownDefault, own}) {
        settings.threshold = readSeverity(section, "threshold", settings.threshold);
        settings.statisticsThreshold = readSeverity(section, "statisticsThreshold", settings.statisticsThreshold);
        settings.timeStamps = !section.get("noTimeStamps", !settings.timeStamps);
      }
      settings.statistics = own.get("enableStatistics", false);
      settings.resetStatistics = own.get("resetStatistics", false);

      auto const categories = categoriesOf(top, {"cerr", "cout", "files", "default"}) + categoriesOf(topDefault, {}) +
                              categoriesOf(own, {"default"});
      // System messages keep the quota that shows everything.
      for (std::size_t severity = 0; severity < indexOf(Severity::system); ++severity) {
        auto const* const level = severityNames[severity];
        settings.otherCategories[severity] =
            readQuota({topDefault, ownDefault, topDefault[level], top[level], own[level]});
        // For a named category `default` beats the severity: that is how naming one shows its LogInfo on cerr.
        for (auto const& name : categories) {
          settings.namedCategories[name][severity] = readQuota({topDefault[level], top[level], own[level], topDefault,
                                                                ownDefault, topDefault[name], top[name], own[name]});
        }
      }
      return settings;
    }

    std::vector<DestinationSettings> readDestinations(Section const& top) {
      std::vector<DestinationSettings> destinations;
      auto const add = [&](Section const& section, Names const& known, bool enabledByDefault,
                           std::string const& output) {
        section.refuseAllBut(known);
        section["default"].refuseAllBut(quotaParameters + displayParameters);
        auto settings = readDestination(top, section, output);
        if (!section.get("enable", enabledByDefault)) {
          return;
        }
        if (output != "cerr" && output != "cout" &&
            std::ranges::find(destinations, output, &DestinationSettings::output) != destinations.end()) {
          section.refuse("filename", "is '" + output + "', which another destination writes too.");
        }
        destinations.push_back(std::move(settings));
      };

      auto const known = destinationParameters + displayParameters;
      add(top["cerr"], known, true, "cerr");
      add(top["cout"], known, false, "cout");
      auto const files = top["files"];
      files.refuseAllBut({});
      for (auto const& label : files.subsections()) {
        add(files[label], known + fileParameters, true, fileNameOf(files[label], label));
      }
      return destinations;
    }

  }  // namespace

  Quota DestinationSettings::quotaFor(Severity severity, std::string_view category) const {
    if (severity < threshold) {
      return {.limit = 0};
    }
    auto const named = namedCategories.find(category);
    return (named == namedCategories.end() ? otherCategories : named->second)[indexOf(severity)];
  }

  LogSettings readLogSettings(edm::ParameterSet const& messageLogger) {
    Section const top{messageLogger, "MessageLogger"};
    top.refuseAllBut(Names{"debugModules", "messageSummaryToJobReport"} +
                     Names(suppressLists.begin(), suppressLists.end()));
    top["default"].refuseAllBut(quotaParameters + displayParameters);
    if (top.get("messageSummaryToJobReport", false)) {
      top.refuse("messageSummaryToJobReport", "is not supported; a destination's enableStatistics gives the summary.");
    }

    LogSettings settings{.destinations = readDestinations(top)};
    for (auto const& label : top.get("debugModules", Names{})) {
      settings.debugModules.insert(label);
    }
    for (std::size_t severity = 0; severity < suppressLists.size(); ++severity) {
      for (auto const& label : top.get(suppressLists[severity], Names{})) {
        settings.suppressed[label] = static_cast<Severity>(severity);
      }
    }
    return settings;
  }

}  // namespace septum::internal
