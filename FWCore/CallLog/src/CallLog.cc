#include "FWCore/CallLog/interface/CallLog.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <mutex>

namespace septum {
  namespace {

    constexpr unsigned traceLayer = 1, benchLayer = 2;
    constexpr char const* benchPathVariable = "SEPTUM_LOG_BENCH_PATH";

    std::string variable(char const* name) {
      char const* const value = std::getenv(name);
      return value ? value : "";
    }

    template <class Number, class... Base>
    std::string digitsOf(Number number, Base... base) {
      std::array<char, 32> digits{};
      return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number, base...).ptr};
    }

    std::string shellWord(std::string_view text) {
      constexpr auto plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.,:/@%";
      if (!text.empty() && text.find_first_not_of(plain) == std::string_view::npos)
        return std::string(text);
      // Only the form $'...' keeps a line break from breaking the line.
      bool const hasBreak = text.find_first_of("\n\r") != std::string_view::npos;
      std::string word = hasBreak ? "$'" : "'";
      for (char const character : text) {
        if (character == '\'')
          word += hasBreak ? "\\'" : "'\\''";
        else if (character == '\n' || character == '\r')
          word += character == '\n' ? "\\n" : "\\r";
        else
          word.append(hasBreak && character == '\\' ? 2 : 1, character);
      }
      return word + '\'';
    }

    bool writeAll(int file, std::string_view text) {
      while (!text.empty()) {
        auto const written = write(file, text.data(), text.size());
        if (written < 0 && errno != EINTR)
          return false;
        text.remove_prefix(std::max<ssize_t>(written, 0));
      }
      return true;
    }

    void warn(std::string const& text) { writeAll(STDERR_FILENO, "septum: warning: " + text + '\n'); }

    /// Unbuffered, so that the log is whole after a crash; appending, so that processes can share a file. It has no
    /// destructor, since a call may come while the process exits.
    class Log {
    public:
      constexpr explicit Log(char const* pathVariable) : pathVariable_(pathVariable) {}

      void add(std::string const& line) {
        // One for both logs, which may share a pipe: that takes a long line in pieces.
        static constinit std::mutex mutex;
        std::lock_guard const lock(mutex);
        if (file_ == notOpen)
          openFile();
        if (!writeAll(file_, line + '\n') && file_ != STDERR_FILENO) {
          fallBack("write");
          writeAll(file_, line + '\n');
        }
      }

    private:
      static constexpr int notOpen = -1;

      void openFile() {
        auto const path = variable(pathVariable_);
        file_ = path.empty() ? STDERR_FILENO : open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
        if (file_ == notOpen)
          fallBack("open");
      }

      void fallBack(std::string const& action) {
        std::string const reason = std::strerror(errno);
        warn("cannot " + action + ' ' + pathVariable_ + '=' + shellWord(variable(pathVariable_)) + " (" + reason +
             "); its lines go to stderr");
        file_ = STDERR_FILENO;
      }

      char const* pathVariable_;
      int file_ = notOpen;
    };

    constinit Log traceLog("SEPTUM_LOG_TRACE_PATH"), benchLog(benchPathVariable);

    unsigned layersWanted() {
      auto const text = variable("SEPTUM_LAYER");
      char* end = nullptr;
      long const mask = std::strtol(text.c_str(), &end, 0);
      bool const isMask = *end == '\0' && mask >= 0;
      if (!isMask || mask > (traceLayer | benchLayer))
        warn("SEPTUM_LAYER takes 1 (trace), 2 (bench) or 3 (both), not " + shellWord(text));
      return isMask ? mask & (traceLayer | benchLayer) : 0;
    }

    /// An area's benchmarks are found only with this option. Its build folder comes before the installation's.
    std::string areaOption() {
      auto const builds = variable("SEPTUM_BUILD_PATH");
      auto const colon = builds.find(':');
      return colon == std::string::npos ? "" : " --area " + shellWord(builds.substr(0, builds.rfind("/build", colon)));
    }

  }  // namespace

  CallArgument::CallArgument(std::string_view name, std::string_view text) : name_(name), value_(text) {}
  CallArgument::CallArgument(std::string_view name, char const* text)
      : name_(name), value_(text ? text : internal::addressText(nullptr)) {}
  CallArgument::CallArgument(std::string_view name, float number) : name_(name), value_(digitsOf(number)) {}
  CallArgument::CallArgument(std::string_view name, double number) : name_(name), value_(digitsOf(number)) {}

  void logTrace(std::string_view function, std::initializer_list<CallArgument> arguments) {
    if (!(internal::logLayers & traceLayer))
      return;
    std::string line = shellWord(function);
    for (auto const& argument : arguments)
      line += ' ' + shellWord(argument.name()) + '=' + shellWord(argument.value());
    traceLog.add(line);
  }

  void logBench(std::string_view benchmark, std::initializer_list<CallArgument> options) {
    if (!(internal::logLayers & benchLayer))
      return;
    std::string line = "septum bench" + areaOption() + " -f " + shellWord(benchmark);
    for (auto const& option : options)
      line += ' ' + shellWord(internal::benchFlag(option.name())) + ' ' + shellWord(option.value());
    benchLog.add(line);
  }

  unsigned internal::logLayers = layersWanted();

  std::string internal::addressText(void const* address) {
    return "0x" + digitsOf(reinterpret_cast<std::uintptr_t>(address), 16);
  }

  std::string internal::benchFlag(std::string const& name) { return (name.size() == 1 ? "-" : "--") + name; }

  void internal::stopBenchLinesIfReplaying(int argc, char const* const* argv) {
    auto const path = variable(benchPathVariable);
    struct stat status{};
    if (!(logLayers & benchLayer) || stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode))
      return;
    std::string ending;
    for (int index = 1; index < argc; ++index)
      ending += ' ' + shellWord(argv[index]);
    std::ifstream log(path);
    for (std::string line; (logLayers & benchLayer) && std::getline(log, line);)
      if (line.ends_with(ending))
        logLayers &= ~benchLayer;
  }

}  // namespace septum
