#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>
#include <streambuf>
#include <string>
#include <thread>

#include "FWCore/Scheduler/interface/JobObserver.h"

namespace septum::internal {

  /// While it lives, keeps one line about the events read at the bottom of the terminal.
  class ProgressLine {
  public:
    /// `maxEvents` is negative for no limit.
    ProgressLine(LoopView const& loop, long long maxEvents);
    /// Leaves the final count in its place.
    ~ProgressLine();

  private:
    /// Stands before a standard stream's own buffer, to take the line away before anything else is written.
    class Interceptor : public std::streambuf {
    public:
      Interceptor(ProgressLine& line, std::ostream& stream);
      ~Interceptor() override;

    private:
      std::streamsize xsputn(char const* text, std::streamsize size) override;
      int_type overflow(int_type character) override;
      int sync() override { return original_ ? original_->pubsync() : 0; }

      ProgressLine& line_;
      std::ostream& stream_;
      std::streambuf* original_;
    };

    void keepDrawing();
    std::string describeProgress() const;
    double secondsSoFar() const;

    LoopView const& loop_;
    long long maxEvents_;
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();

    std::mutex mutex_;
    std::condition_variable ended_;
    bool hasEnded_ = false, isShown_ = false;
    /// Someone else has begun a line, and not ended it.
    bool isMidLine_ = false;
    std::deque<Interceptor> interceptors_;
    std::thread drawer_;
  };

  /// Shows that line in place of the logger's for each event, if stderr is a terminal.
  class TerminalProgress : public JobObserver {
  public:
    /// `shardEvents` is negative for a whole job.
    explicit TerminalProgress(long long shardEvents) : maxEvents_(shardEvents) {}

    void watch(Options& options, edm::ActivityRegistry&) override;
    void jobBegins() override;
    void loopBegins(LoopView& loop) override;
    void loopEnds() override { line_.reset(); }

  private:
    long long maxEvents_;
    bool hasTerminal_ = false;
    std::optional<ProgressLine> line_;
  };

}  // namespace septum::internal
