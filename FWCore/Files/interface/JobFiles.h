#pragma once

#include <cstdint>
#include <string>
#include <vector>

// What sources and outputs tell the job's report and its progress line. Any thread may call these.
namespace septum::internal {

  struct JobFiles {
    /// Each in the order of first mention, without repeats.
    std::vector<std::string> read, written;
  };

  void noteFileRead(std::string const& name);
  /// Once it is complete, and has its final name.
  void noteFileWritten(std::string const& name);
  JobFiles jobFiles();

  /// For the report of a crash: the input file that this thread is opening, or null.
  char const*& fileBeingOpened();

  /// Once the event loop has ended, if a signal has stopped it. The job's results are then incomplete.
  void noteJobCutShort();
  bool wasJobCutShort();

  /// The source's latest estimate of how many events it will have delivered by its end.
  void noteEventsExpected(std::uint64_t events);
  /// 0 if the source has not said.
  std::uint64_t eventsExpected();

}  // namespace septum::internal
