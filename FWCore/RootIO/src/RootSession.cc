#include "FWCore/RootIO/src/RootSession.h"

#include <TError.h>
#include <TROOT.h>
#include <TSystem.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace septum::internal {

  namespace {
    thread_local RootMessages* currentMessages = nullptr;
    ErrorHandlerFunc_t printMessage = nullptr;
  }  // namespace

  void initializeRoot() {
    [[maybe_unused]] static bool const done = [] {
      // Loading ROOT took over the signals, which are the job's to handle.
      gSystem->ResetSignals();
      ROOT::EnableThreadSafety();
      printMessage = SetErrorHandler(&RootMessages::handle);
      return true;
    }();
  }

  RootMessages::RootMessages() : outer_(std::exchange(currentMessages, this)) {}

  RootMessages::~RootMessages() { currentMessages = outer_; }

  std::string RootMessages::explain(std::string const& failure) const {
    return hasError() ? failure + " (ROOT: " + firstError_ + ")" : failure;
  }

  void RootMessages::handle(int level, bool abort, char const* location, char const* message) {
    if (currentMessages == nullptr) {
      printMessage(level, abort, location, message);
    } else if (abort) {
      throw std::runtime_error("ROOT found the file inconsistent (" + std::string(message) + ")");
    } else if (level >= kError && !currentMessages->hasError()) {
      currentMessages->firstError_ = message;
    }
  }

  std::string causeOf(std::exception const& error) {
    std::string const report = error.what();
    return report.substr(0, report.find("\nAt:"));
  }

  LiteralPath::LiteralPath(std::string const& path) : name_(std::filesystem::absolute(path)) {
    if (name_.find_first_of("$~?#:") == std::string::npos && !name_.ends_with(' ')) {
      return;
    }
    descriptor_ = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor_ < 0) {
      throw std::system_error(errno, std::generic_category());
    }
    name_ = "/proc/self/fd/" + std::to_string(descriptor_);
  }

  LiteralPath::~LiteralPath() {
    if (descriptor_ >= 0) {
      ::close(descriptor_);
    }
  }

}  // namespace septum::internal
