#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <streambuf>
#include <string>
#include <thread>

namespace septum::internal {

  class Feed;

  /// While it lives, keeps one line about the events read at the bottom of the terminal.
  class ProgressLine {
  public:
    /// If stderr is a terminal to which the logger would write a line for each event, stops that and returns true.
    static bool takeOverTerminal();

    /// `maxEvents` is negative for no limit.
    ProgressLine(Feed const& feed, long long maxEvents);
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

    Feed const& feed_;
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

}  // namespace septum::internal
