#include "FWCore/MessageLogger/src/Destination.h"

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <utility>

#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal {

  namespace {
    bool holdsData(std::string const& path) {
      using namespace std::literals;
      std::error_code ignored;
      std::string start(5, ' ');
      return std::filesystem::is_regular_file(path, ignored) && std::ifstream(path).read(start.data(), 5) &&
             (start == "root\0"sv || start.starts_with("PAR1"));
    }
  }  // namespace

  Destination::Destination(DestinationSettings settings) : settings_{std::move(settings)} {
    if (settings_.output == "cerr" || settings_.output == "cout") {
      return;
    }
    // A log is emptied before the modules have named their files, and this may be the last result of one of them.
    if (holdsData(settings_.output)) {
      throw edm::Exception(edm::errors::Configuration)
          << "The MessageLogger would overwrite '" << settings_.output
          << "', which is a ROOT or Parquet file. Give the log another name.";
    }
    file_.open(settings_.output);
    if (!file_) {
      std::string const cause = std::strerror(errno);
      throw edm::Exception(edm::errors::FileOpenError)
          << "The MessageLogger cannot create '" << settings_.output << "': " << cause << '.';
    }
  }

  bool Destination::admit(Severity severity, std::string_view category, std::string_view moduleLabel) {
    auto const quota = settings_.quotaFor(severity, category);
    auto& count = counts_[{severity, std::string{category}, std::string{moduleLabel}}];
    if (quota.timespan > 0) {
      auto const now = std::chrono::steady_clock::now();
      if (now - std::exchange(count.last, now) >= std::chrono::seconds{quota.timespan}) {
        count.sinceSilence = 0;
      }
    }
    bool const shown = shows(quota, ++count.sinceSilence);
    ++count.total;
    count.shown += shown ? 1 : 0;
    return shown;
  }

  void Destination::write(std::string_view text) {
    auto& stream = file_.is_open() ? file_ : settings_.output == "cout" ? std::cout : std::cerr;
    // Unformatted, so that a width that a module left on std::cout has no effect.
    stream.write(text.data(), static_cast<std::streamsize>(text.size())).flush();
    if (!stream && !std::exchange(failureReported_, true)) {
      std::string const cause = std::strerror(errno);
      std::cerr << "The MessageLogger cannot write to '" + settings_.output + "': " + cause +
                       ". Later messages for it are lost.\n";
    }
  }

  void Destination::writeStatistics() {
    if (!settings_.statistics) {
      return;
    }
    std::ostringstream table;
    auto const row = [&](auto const& severity, auto const& category, auto const& label, auto total, auto shown) {
      table << std::left << std::setw(8) << severity << ' ' << std::setw(28) << category << ' ' << std::setw(28)
            << label << ' ' << std::right << std::setw(10) << total << ' ' << std::setw(10) << shown << '\n';
    };
    table << "\nMessageLogger Summary\n";
    row("Severity", "Category", "Module", "Count", "Shown");
    for (auto& [key, count] : counts_) {
      auto const& [severity, category, label] = key;
      if (isInStatistics(severity) && count.total > 0) {
        row(severityNames[indexOf(severity)], category, label.empty() ? "-" : label, count.total, count.shown);
      }
      if (settings_.resetStatistics) {
        count.total = count.shown = 0;
      }
    }
    write(table.str());
  }

}  // namespace septum::internal
