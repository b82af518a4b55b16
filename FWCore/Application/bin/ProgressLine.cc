#include "FWCore/Application/bin/ProgressLine.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <fmt/format.h>
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <utility>

#include "FWCore/Files/interface/JobFiles.h"
#include "FWCore/MessageLogger/interface/Logging.h"
#include "FWCore/Planner/interface/Options.h"
#include "FWCore/Scheduler/interface/LoopView.h"
#include "FWCore/Scheduler/interface/ProgressLog.h"

namespace septum::internal {

  namespace {
    constexpr char const* eraseLine = "\r\x1b[K";

    std::string withCommas(std::uint64_t number) {
      std::string digits = std::to_string(number);
      for (auto position = std::ssize(digits) - 3; position > 0; position -= 3)
        digits.insert(position, 1, ',');
      return digits;
    }

    std::string describeRate(std::uint64_t events, double seconds) {
      double const rate = double(events) / std::max(seconds, 1e-6);
      return (rate < 100 ? fmt::format("{:.1f}", rate) : withCommas(std::llround(rate))) + " events/s";
    }

    std::string describeDuration(double seconds) {
      auto const whole = static_cast<std::uint64_t>(std::clamp(std::ceil(seconds), 0.0, 1e15));
      if (whole < 60)
        return fmt::format("{} s", whole);
      if (whole < 3600)
        return fmt::format("{} min {:02} s", whole / 60, whole % 60);
      return fmt::format("{} h {:02} min", withCommas(whole / 3600), whole / 60 % 60);
    }

    /// A line that reached the last column could wrap, and would then not be erased whole.
    std::size_t usableColumns() {
      winsize size{};
      return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col - 1 : 79;
    }

    bool isInBackground() {
      pid_t const foreground = tcgetpgrp(STDERR_FILENO);
      return foreground > 0 && foreground != getpgrp();
    }
  }  // namespace

  void TerminalProgress::watch(Options& options, edm::ActivityRegistry&) {
    maxEvents_ = maxEvents_ >= 0 ? maxEvents_ : options.maxEvents;
  }

  void TerminalProgress::jobBegins() {
    char const* const kind = std::getenv("TERM");
    hasTerminal_ = isatty(STDERR_FILENO) == 1 && !(kind && std::string_view(kind) == "dumb") &&
                   withholdFromStderr(progressCategory);
  }

  void TerminalProgress::loopBegins(LoopView& loop) {
    if (hasTerminal_)
      line_.emplace(loop, maxEvents_);
  }

  ProgressLine::ProgressLine(LoopView const& loop, long long maxEvents) : loop_(loop), maxEvents_(maxEvents) {
    interceptors_.emplace_back(*this, std::cerr);
    interceptors_.emplace_back(*this, std::clog);
    if (isatty(STDOUT_FILENO) == 1)
      interceptors_.emplace_back(*this, std::cout);
    drawer_ = std::thread([this] { keepDrawing(); });
  }

  ProgressLine::~ProgressLine() {
    std::unique_lock lock(mutex_);
    hasEnded_ = true;
    lock.unlock();
    ended_.notify_one();
    drawer_.join();
    interceptors_.clear();

    std::uint64_t const events = loop_.eventsReached();
    double const seconds = secondsSoFar();
    std::fflush(stdout);
    std::string const text = fmt::format(
        "{}{} event{} in {}, {}\n", isMidLine_ ? "\n" : eraseLine, withCommas(events), events == 1 ? "" : "s",
        seconds < 60 ? fmt::format("{:.1f} s", seconds) : describeDuration(seconds), describeRate(events, seconds));
    std::fputs(text.c_str(), stderr);
  }

  void ProgressLine::keepDrawing() {
    std::unique_lock lock(mutex_);
    while (!ended_.wait_for(lock, std::chrono::milliseconds(200), [this] { return hasEnded_; })) {
      if (isMidLine_ || isInBackground())
        continue;
      // The cursor goes back, so that what bypasses the streams, as printf does, at least starts at the margin.
      std::fputs((eraseLine + describeProgress().substr(0, usableColumns()) + '\r').c_str(), stderr);
      isShown_ = true;
    }
  }

  std::string ProgressLine::describeProgress() const {
    std::uint64_t const events = loop_.eventsReached();
    std::uint64_t total = eventsExpected();
    if (maxEvents_ >= 0 && (total == 0 || std::cmp_less(maxEvents_, total)))
      total = maxEvents_;
    double const seconds = secondsSoFar();
    // A source's estimate may turn out too low.
    if (events == 0 || events > total)
      return fmt::format("{} events, {}", withCommas(events), describeRate(events, seconds));
    double const done = double(events) / double(total);
    return fmt::format("{} of {} events ({}%), {}, {} left", withCommas(events), withCommas(total), int(100 * done),
                       describeRate(events, seconds), describeDuration(seconds / done - seconds));
  }

  double ProgressLine::secondsSoFar() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

  ProgressLine::Interceptor::Interceptor(ProgressLine& line, std::ostream& stream)
      : line_(line), stream_(stream), original_(stream.rdbuf(this)) {}

  ProgressLine::Interceptor::~Interceptor() {
    if (stream_.rdbuf() == this)
      stream_.rdbuf(original_);
  }

  std::streamsize ProgressLine::Interceptor::xsputn(char const* text, std::streamsize size) {
    if (size <= 0)
      return 0;
    std::scoped_lock const lock(line_.mutex_);
    if (std::exchange(line_.isShown_, false))
      std::fputs(eraseLine, stderr);
    line_.isMidLine_ = text[size - 1] != '\n';
    return original_ ? original_->sputn(text, size) : 0;
  }

  ProgressLine::Interceptor::int_type ProgressLine::Interceptor::overflow(int_type character) {
    char const text = traits_type::to_char_type(character);
    return character == traits_type::eof() || xsputn(&text, 1) == 1 ? traits_type::not_eof(character)
                                                                    : traits_type::eof();
  }

}  // namespace septum::internal
