#include "FWCore/Files/interface/JobFiles.h"

#include <atomic>
#include <mutex>
#include <set>

namespace septum::internal {

  namespace {
    std::mutex notedFilesMutex;
    JobFiles notedFiles;
    std::set<std::string> namesRead, namesWritten;
    std::atomic<std::uint64_t> notedEvents = 0;
    std::atomic<bool> isCutShort = false;

    void noteOnce(std::string const& name, std::set<std::string>& seen, std::vector<std::string>& inOrder) {
      std::scoped_lock const lock{notedFilesMutex};
      if (seen.insert(name).second)
        inOrder.push_back(name);
    }
  }  // namespace

  void noteFileRead(std::string const& name) { noteOnce(name, namesRead, notedFiles.read); }

  void noteFileWritten(std::string const& name) { noteOnce(name, namesWritten, notedFiles.written); }

  JobFiles jobFiles() {
    std::scoped_lock const lock{notedFilesMutex};
    return notedFiles;
  }

  char const*& fileBeingOpened() {
    thread_local char const* path = nullptr;
    return path;
  }

  void noteJobCutShort() { isCutShort = true; }

  bool wasJobCutShort() { return isCutShort; }

  void noteEventsExpected(std::uint64_t events) { notedEvents = events; }

  std::uint64_t eventsExpected() { return notedEvents; }

}  // namespace septum::internal
