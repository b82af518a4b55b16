#include "FWCore/Planner/interface/Options.h"

#include <algorithm>
#include <cstdlib>

namespace septum::internal {

  namespace {
    using Strings = std::vector<std::string>;

    /// 0 stands for `fallback`.
    unsigned countOf(edm::ParameterSet const& options, char const* name, unsigned fallback, unsigned limit) {
      auto const count = options.getUntrackedParameter<unsigned>(name, 0);
      if (count > limit)
        throw edm::Exception(edm::errors::Configuration)
            << name << " is " << count << "; the limit is " << limit << '.';
      return count == 0 ? fallback : count;
    }

    Sharing sharingFromEnvironment() {
      char const* const variable = std::getenv("SEPTUM_SHARING");
      std::string const choice = variable && *variable ? variable : "long";
      Strings const choices = {"long", "never", "always", "random"};
      auto const found = std::find(choices.begin(), choices.end(), choice);
      if (found == choices.end())
        throw edm::Exception(edm::errors::Configuration)
            << "SEPTUM_SHARING is '" << choice << "'; it may be long, never, always or random.";
      return static_cast<Sharing>(found - choices.begin());
    }
  }  // namespace

  Options::Options(edm::ParameterSet const& job, unsigned cores)
      : processName(job.getParameter<std::string>("processName")),
        options_(job.getParameterSet("options")),
        maxEvents_(job.getParameterSet("maxEvents")) {
    threads = countOf(options_, "numberOfThreads", cores, 4096);
    streams = countOf(options_, "numberOfStreams", threads, 65536);
    lumis = std::min(streams, countOf(options_, "numberOfConcurrentLuminosityBlocks", streams, ~0U));
    eventsInFlight = countOf(options_, "numberOfEventsInFlight", 0, 1U << 24);
    stackBytes = std::size_t{1024} * countOf(options_, "sizeOfStackForThreadsInKB", 10 * 1024, 16 * 1024 * 1024);
    keepsTally = wantSummary = options_.getUntrackedParameter<bool>("wantSummary", false);
    watchdogSeconds = options_.getUntrackedParameter<unsigned>("watchdogSeconds", 0);
    sharing = sharingFromEnvironment();
    survivesExceptions = !options_.getUntrackedParameter<Strings>("TryToContinue", {}).empty() ||
                         !options_.getUntrackedParameter<Strings>("IgnoreCompletely", {}).empty();
    maxEvents = maxEvents_.getUntrackedParameter<int>("input", -1);
    maxLumis = job.getParameterSet("maxLuminosityBlocks").getUntrackedParameter<int>("input", -1);
    callDespiteFailures = options_.getUntrackedParameter<Strings>("modulesToCallForTryToContinue", {});
  }

  Reaction Options::reactionTo(std::string const& category) const {
    auto const isIn = [&](char const* list) {
      return std::ranges::count(options_.getUntrackedParameter<Strings>(list, {}), category) > 0;
    };
    if (isIn("Rethrow"))
      return Reaction::StopJob;
    if (isIn("TryToContinue"))
      return Reaction::TryToContinue;
    return isIn("IgnoreCompletely") ? Reaction::Ignore : Reaction::StopJob;
  }

  long long Options::maxEventsOf(std::string const& outputLabel) const {
    if (maxEvents_.existsAs<edm::ParameterSet>("output", false))
      return maxEvents_.getUntrackedParameterSet("output").getUntrackedParameter<int>(outputLabel, -1);
    return maxEvents_.getUntrackedParameter<int>("output", -1);
  }

}  // namespace septum::internal
