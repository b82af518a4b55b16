#include "FWCore/Benchmark/test/MeasuredJob.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <cstdlib>
#include <stdexcept>
#include <utility>
#include <vector>

#include "FWCore/Utilities/interface/FileInPath.h"
#include "FWCore/Utilities/src/Names.h"

namespace septum::internal {

  namespace {
    using Strings = std::vector<std::string>;

    struct Finished {
      bool succeeded = false;
      std::string output = {};
      double seconds = 0, peakMiB = 0;
    };

    Finished run(Strings command) {
      std::vector<char*> arguments;
      for (auto& word : command)
        arguments.push_back(word.data());
      arguments.push_back(nullptr);
      std::array<int, 2> ends{};
      if (pipe2(ends.data(), O_CLOEXEC) != 0)
        throw std::runtime_error("cannot open a pipe");
      posix_spawn_file_actions_t actions;
      posix_spawn_file_actions_init(&actions);
      posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
      posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);

      auto const start = std::chrono::steady_clock::now();
      pid_t child = 0;
      bool const hasStarted = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ) == 0;
      posix_spawn_file_actions_destroy(&actions);
      close(ends[1]);
      Finished result;
      std::array<char, 4096> buffer{};
      for (ssize_t size = 0; (size = read(ends[0], buffer.data(), buffer.size())) > 0;)
        result.output.append(buffer.data(), size);
      close(ends[0]);

      int status = 0;
      rusage usage{};
      result.succeeded = hasStarted && wait4(child, &status, 0, &usage) == child && status == 0;
      result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      result.peakMiB = double(usage.ru_maxrss) / 1024;
      return result;
    }

    Finished runJob(Strings command, Chain const& chain) {
      command.insert(command.end(), {"cmsRun", edm::FileInPath("FWCore/Benchmark/test/chain_cfg.py").fullPath(),
                                     "shape=" + chain.shape});
      auto const pass = [&](char const* name, long value) { command.push_back(name + ('=' + std::to_string(value))); };
      pass("modules", chain.modules);
      pass("chains", chain.chains);
      pass("rounds", chain.rounds);
      pass("events", chain.events);
      pass("threads", chain.threads);
      pass("streams", chain.streams);
      pass("lumi", chain.lumi);
      Finished result = run(command);
      if (!result.succeeded)
        throw std::runtime_error("This failed: " + join(command, " ") + '\n' + result.output);
      return result;
    }

    double numberAfter(std::string const& output, std::string const& label) {
      auto const found = output.find(label);
      if (found == std::string::npos)
        throw std::runtime_error("'" + label + "' is missing from this output:\n" + output);
      return std::stod(output.substr(found + label.size()));
    }
  }  // namespace

  JobCost costOf(Chain const& chain) {
    Finished const job = runJob({}, chain);
    return {job.seconds, numberAfter(job.output, "loop seconds:"), job.peakMiB};
  }

  bool canCountInstructions() { return run({"valgrind", "--version"}).succeeded; }

  double instructionsPerEvent(Chain chain) {
    // Python's start-up must cost the same in both jobs.
    setenv("PYTHONHASHSEED", "0", 1);
    auto const count = [&] {
      return numberAfter(runJob({"valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null"}, chain).output,
                         "Collected :");
    };
    constexpr long warmUp = 100;
    long const events = std::exchange(chain.events, warmUp);
    double const without = count();
    chain.events += events;
    return (count() - without) / double(events);
  }

}  // namespace septum::internal
