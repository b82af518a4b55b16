#pragma once

#include <sched.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

namespace septum::internal {

  /// The cores and memory that this process may use: the machine's, or less in a container or a batch job.
  /// python/septum/allowance.py finds the same for builds. It is inline since the HIP runtime links no other package.
  class Allowance {
  public:
    explicit Allowance(std::string process = "/proc/self") : process_(std::move(process)) {}

    unsigned cores() const {
      cpu_set_t set;
      std::uint64_t least =
          sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : sysconf(_SC_NPROCESSORS_ONLN);
      lower(least, slurmShare());
      for (auto const& line : linesOf(variable("_CONDOR_MACHINE_AD", ""))) {
        if (constexpr std::string_view name = "Cpus = "; line.starts_with(name))
          lower(least, number(line.substr(name.size())));
      }
      for (auto const& group : groups("cpu")) {
        lower(least, quotient(numberIn(group + "/cpu.max"), numberIn(group + "/cpu.max", 1)));
        lower(least, quotient(numberIn(group + "/cpu.cfs_quota_us"), numberIn(group + "/cpu.cfs_period_us")));
      }
      return static_cast<unsigned>(least);
    }

    std::uint64_t memoryBytes() const {
      std::uint64_t least = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
      for (auto const& group : groups("memory")) {
        for (char const* const file : {"/memory.max", "/memory.high", "/memory.limit_in_bytes"})
          lower(least, numberIn(group + file));
      }
      return least;
    }

  private:
    using Strings = std::vector<std::string>;
    static constexpr std::uint64_t unlimited = 0;

    /// The folders of the process's control groups, of either version, and of those above, whose limits bind it too.
    Strings groups(std::string const& controller) const {
      Strings folders;
      for (auto const& mount : linesOf(process_ + "/mountinfo")) {
        Strings const words = split(std::istringstream(mount), ' ');
        std::string const kind = words.size() < 10 ? "" : words[words.size() - 3];
        if (kind != "cgroup2" && !(kind == "cgroup" && lists(words.back(), controller)))
          continue;
        // A container's mount shows only a branch of the whole tree.
        std::string const branch = words[3] == "/" ? "" : words[3];
        std::string const own = groupFor(kind == "cgroup2" ? "" : controller);
        for (auto below = own.starts_with(branch + '/') ? own.substr(branch.size()) : ""; !below.empty();
             below.resize(below.rfind('/')))
          folders.push_back(words[4] + below);
        folders.push_back(words[4]);
      }
      return folders;
    }

    std::string groupFor(std::string const& controller) const {
      for (auto const& line : linesOf(process_ + "/cgroup")) {
        auto const start = line.find(':') + 1, end = line.find(':', start);
        if (lists(line.substr(start, end - start), controller))
          return line.substr(end + 1);
      }
      return {};
    }

    /// Many sites leave it to a job to keep to its share.
    static std::uint64_t slurmShare() {
      bool const isOneOfMany = variable("SLURM_STEP_NUM_TASKS", "1") != "1";
      return number(variable("SLURM_CPUS_PER_TASK", isOneOfMany ? "1" : variable("SLURM_CPUS_ON_NODE", "")));
    }

    static void lower(std::uint64_t& least, std::uint64_t limit) {
      if (limit != unlimited)
        least = std::min(least, limit);
    }

    static std::uint64_t quotient(std::uint64_t quota, std::uint64_t period) {
      return period == 0 ? unlimited : (quota + period - 1) / period;
    }

    /// "max" and -1 give `unlimited`.
    static std::uint64_t number(std::string const& word) {
      std::uint64_t value = unlimited;
      std::from_chars(word.data(), word.data() + word.size(), value);
      return value;
    }

    static std::uint64_t numberIn(std::string const& file, std::size_t position = 0) {
      Strings const words = split(std::ifstream(file), ' ');
      return position < words.size() ? number(words[position]) : unlimited;
    }

    static bool lists(std::string const& list, std::string const& item) {
      return (',' + list + ',').find(',' + item + ',') != std::string::npos;
    }

    static std::string variable(char const* name, std::string const& fallback) {
      char const* const value = std::getenv(name);
      return value != nullptr ? value : fallback;
    }

    static Strings linesOf(std::string const& file) { return split(std::ifstream(file), '\n'); }

    static Strings split(std::istream&& text, char separator) {
      Strings parts;
      for (std::string part; std::getline(text, part, separator);)
        parts.push_back(part);
      return parts;
    }

    std::string process_;
  };

}  // namespace septum::internal
