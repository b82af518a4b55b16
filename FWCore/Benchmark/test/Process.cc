#include "FWCore/Benchmark/test/Process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <stdexcept>

#include "FWCore/Utilities/interface/Names.h"

namespace septum::internal {

  namespace {
    /// With `takeLine`, the result has no output.
    Finished run(Words command, std::function<void(std::string const&)> const& takeLine = {}) {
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
      if (!takeLine)
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);

      auto const start = std::chrono::steady_clock::now();
      pid_t child = 0;
      bool const hasStarted = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ) == 0;
      posix_spawn_file_actions_destroy(&actions);
      close(ends[1]);
      Finished result;
      std::array<char, 4096> buffer{};
      for (ssize_t size = 0; (size = read(ends[0], buffer.data(), buffer.size())) > 0;) {
        result.output.append(buffer.data(), size);
        for (std::size_t end = 0; takeLine && (end = result.output.find('\n')) != std::string::npos;) {
          takeLine(result.output.substr(0, end));
          result.output.erase(0, end + 1);
        }
      }
      close(ends[0]);

      int status = 0;
      rusage usage{};
      result.succeeded = hasStarted && wait4(child, &status, 0, &usage) == child && status == 0;
      result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
      result.peakMiB = double(usage.ru_maxrss) / 1024;
      return result;
    }
  }  // namespace

  Finished runProgram(Words const& command) {
    Finished result = run(command);
    if (!result.succeeded)
      throw std::runtime_error("This failed: " + join(command, " ") + '\n' + result.output);
    return result;
  }

  void forEachLineOf(Words const& command, std::function<void(std::string const&)> const& take) {
    if (!run(command, take).succeeded)
      throw std::runtime_error("This failed: " + join(command, " "));
  }

  double numberAfter(std::string const& output, std::string const& label) {
    auto const found = output.find(label);
    if (found == std::string::npos)
      throw std::runtime_error("'" + label + "' is missing from this output:\n" + output);
    return std::stod(output.substr(found + label.size()));
  }

  bool canCountInstructions() {
#ifdef __AVX512F__
    return false;  // valgrind does not know these instructions
#else
    return run({"valgrind", "--version"}).succeeded;
#endif
  }

  double countInstructions(Words command) {
    command.insert(command.begin(), {"valgrind", "--tool=callgrind", "--callgrind-out-file=/dev/null"});
    return numberAfter(runProgram(command).output, "Collected :");
  }

}  // namespace septum::internal
