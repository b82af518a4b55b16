#include <algorithm>
#include <boost/program_options.hpp>
#include <cstring>
#include <filesystem>
#include <iostream>
#include <optional>

#include "FWCore/Application/bin/JobReport.h"
#include "FWCore/Application/bin/KnownFiles.h"
#include "FWCore/Application/bin/PlanExport.h"
#include "FWCore/Application/bin/ProgressLine.h"
#include "FWCore/Application/bin/SignalHandlers.h"
#include "FWCore/Application/bin/Timeline.h"
#include "FWCore/Application/bin/Watchdog.h"
#include "FWCore/Files/interface/JobFiles.h"
#include "FWCore/Planner/interface/Failures.h"
#include "FWCore/PythonParameterSet/interface/LoadConfiguration.h"
#include "FWCore/Scheduler/interface/Job.h"
#include "FWCore/Sharding/interface/Shard.h"
#include "FWCore/Utilities/interface/UnixSignalHandlers.h"

namespace {

  namespace po = boost::program_options;
  using namespace septum::internal;
  using Strings = std::vector<std::string>;

  po::options_description describeOptions() {
    po::options_description options(
        "Usage: cmsRun [options] [--] config.py [arguments for the configuration]\nOptions");
    auto const text = [](char const* name) { return po::value<std::string>()->value_name(name); };
    auto const number = [] { return po::value<int>()->value_name("N"); };
    // clang-format off
    options.add_options()
        ("help,h", "print this text")
        ("numThreads,n", number(), "the number of threads, whatever the configuration says; 0 for all cores")
        ("command,c", text("TEXT"), "the configuration itself, in place of a file")
        ("shard", text("I/N"), "run part I, from 0, of N; auto takes them from mpirun, srun or a Slurm array")
        ("sizeOfStackForThreadsInKB,s", number(), "the stack size of the threads")
        ("report", text("FILE"), "write how the job ended, with counts and times, as JSON")
        ("trace", text("FILE"), "write a timeline for Perfetto, as JSON")
        ("trace-limit", number()->default_value(1'000'000), "the most spans of single events in it, and of batches")
        ("jobreport,j", text("FILE"), "the same as --report: JSON, which edmFjrDump reads")
        ("enablejobreport,e", "not supported")
        ("mode,m", text("MODE"), "not supported")
        ("strict", "accepted, with no effect");
    // clang-format on
    return options;
  }

  /// From the first word that is no option on, all belongs to the configuration, dashes included.
  std::vector<po::option> takeRest(Strings& words) {
    if (words.empty() || words.front().starts_with('-'))
      return {};
    std::vector<po::option> rest;
    for (auto const& word : std::exchange(words, {}))
      rest.emplace_back("", Strings{word}).position_key = 0;
    return rest;
  }

  po::variables_map parse(int argc, char** argv, po::options_description options) {
    options.add_options()("internal-plan", po::value<std::string>())("arguments", po::value<Strings>());
    po::variables_map given;
    try {
      po::store(po::command_line_parser(argc, argv)
                    .options(options)
                    // Any new option could break the scripts that abbreviate an old one.
                    .style(po::command_line_style::default_style & ~po::command_line_style::allow_guessing)
                    .positional(po::positional_options_description().add("arguments", -1))
                    .extra_style_parser(takeRest)
                    .run(),
                given);
    } catch (po::error const& error) {
      throw edm::Exception(edm::errors::CommandLineProcessing) << error.what() << ". See cmsRun --help.";
    }
    if (given.count("jobreport") > 0 && !given.emplace("report", given["jobreport"]).second)
      throw edm::Exception(edm::errors::CommandLineProcessing) << "-j and --report are the same: give only one.";
    for (auto const* name : {"enablejobreport", "mode"})
      if (given.count(name) > 0)
        throw edm::Exception(edm::errors::CommandLineProcessing) << "The option --" << name << " is not supported.";
    for (auto const* name : {"numThreads", "sizeOfStackForThreadsInKB", "trace-limit"})
      if (given.count(name) > 0 && given[name].as<int>() < 0)
        throw edm::Exception(edm::errors::CommandLineProcessing) << "--" << name << " cannot be negative.";
    return given;
  }

  /// A configuration that reads no arguments would drop them in silence.
  void warnOfLateOptions(Strings const& words, po::variables_map const& given) {
    if (given.count("arguments") == 0 || std::ranges::find(words, "--") != words.end())
      return;
    for (auto const& word : given["arguments"].as<Strings>())
      for (std::string_view const name : {"--report", "--trace", "--shard", "--numThreads", "--accelerator", "--area"})
        if (word.substr(0, word.find('=')) == name)
          std::cerr << "Warning: " << name << " follows the configuration, so it is only passed on to that. Put it "
                    << "before the configuration; or, if this is meant, put -- there.\n";
  }

  edm::ParameterSet configure(po::variables_map const& given) {
    Strings arguments = given.count("arguments") > 0 ? given["arguments"].as<Strings>() : Strings();
    std::optional<std::string> text;
    if (given.count("command") > 0) {
      text = given["command"].as<std::string>();
      arguments.insert(arguments.begin(), "-c");
    }
    if (arguments.empty())
      throw edm::Exception(edm::errors::ConfigFileNotFound) << "No configuration file is given. See cmsRun --help.";

    edm::ParameterSet job = loadClaimingInputs([&] {
      return given.count("shard") > 0 ? loadShard(given["shard"].as<std::string>(), arguments, text)
                                      : loadConfiguration(arguments, text);
    });
    edm::ParameterSet options = job.getParameterSet("options");
    auto const override = [&](char const* flag, char const* option) {
      if (given.count(flag) > 0)
        options.addUntrackedParameter<unsigned>(option, given[flag].as<int>());
    };
    override("numThreads", "numberOfThreads");
    override("sizeOfStackForThreadsInKB", "sizeOfStackForThreadsInKB");
    job.addParameter("options", options);
    return job;
  }

  /// They are opened before the configuration is read, and written however the job ends.
  struct Records {
    std::optional<JobReport> report;
    std::optional<Timeline> timeline;

    std::vector<JobObserver*> open(po::variables_map const& given) {
      auto const file = [&](char const* option) {
        auto const name = given[option].as<std::string>();
        return given.count("shard") > 0 ? nameForShard(given["shard"].as<std::string>(), name) : name;
      };
      auto const path = [&](char const* option) {
        return (std::filesystem::current_path() / file(option)).lexically_normal();
      };
      if (given.count("report") > 0 && given.count("trace") > 0 && path("report") == path("trace"))
        throw edm::Exception(edm::errors::CommandLineProcessing) << "--report and --trace name the same file.";
      std::vector<JobObserver*> observers;  // the timeline first: the report looks at what it watches
      if (given.count("report") > 0)
        observers.push_back(&report.emplace(file("report")));
      if (given.count("trace") > 0)
        observers.insert(observers.begin(), &timeline.emplace(file("trace"), given["trace-limit"].as<int>()));
      return observers;
    }
  };

  /// A signal that comes once the last event has been processed leaves the results whole.
  class Interruption : public JobObserver {
    void loopEnds() override {
      if (edm::shutdown_flag)
        noteJobCutShort();
    }
  };

  int run(int argc, char** argv, Records& records) {
    auto const options = describeOptions();
    auto const given = parse(argc, argv, options);
    if (given.count("help") > 0) {
      std::cout << options;
      return 0;
    }
    warnOfLateOptions({argv + 1, argv + argc}, given);
    std::atomic<bool>& stopRequested = edm::shutdown_flag;
    reportCrashes();
    auto observers = records.open(given);
    edm::ParameterSet const configuration = configure(given);
    if (records.report)
      records.report->configured(configuration);
    if (given.count("internal-plan") > 0) {
      exportPlan(configuration, given["internal-plan"].as<std::string>());
      return 0;
    }
    Shard shard(configuration);
    TerminalProgress progress(shard.plannedEvents());
    Watchdog watchdog;
    Interruption interruption;
    observers.insert(observers.end(), {&shard, &progress, &watchdog, &interruption});
    Job job(configuration, stopRequested, observers);
    if (shard.isTrial())
      return 0;
    stopOnSignals(stopRequested);
    job.run();
    if (given.count("shard") > 0)
      finishShard(!wasJobCutShort());
    if (!wasJobCutShort())
      return 0;
    if (stopSignal() != 0)
      std::cerr << "The job was cut short by a signal (" << strsignal(stopSignal()) << ").\n";
    else
      std::cerr << "The job was cut short by a plugin (edm::shutdown_flag).\n";
    for (auto const& name : jobFiles().written)
      std::cerr << "It has written '" << name << "'.\n";
    return edm::errors::CaughtSignal;
  }

  /// Prints every failure, and keeps the first.
  struct Ending {
    int code = 0;
    std::exception_ptr failure;

    template <class Step>
    void attempt(Step const& step) {
      try {
        step();
      } catch (ConfigurationExit const& exit) {
        code = exit.code;
      } catch (...) {
        std::exception_ptr const converted = withContext(std::current_exception());
        cms::Exception const& error = asException(converted);
        std::cout.flush();
        std::cerr << "----- Begin Fatal Exception " << std::string(50, '-') << '\n'
                  << error.explainSelf() << "----- End Fatal Exception " << std::string(52, '-') << '\n';
        if (code == 0) {
          code = error.returnCode();
          failure = converted;
        }
      }
    }
  };

}  // namespace

int main(int argc, char** argv) {
  Records records;
  Ending ending;
  ending.attempt([&] { ending.code = run(argc, argv, records); });
  if (records.timeline)
    ending.attempt([&] { records.timeline->finish(); });
  if (records.report)
    ending.attempt(
        [&] { records.report->write(ending.code, ending.failure ? &asException(ending.failure) : nullptr); });
  return ending.code;
}
