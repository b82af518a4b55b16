#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <string_view>
#include <vector>

#include "FWCore/Application/bin/JsonFile.h"
#include "FWCore/Scheduler/interface/JobObserver.h"

namespace septum {
  struct DeviceWork;
}

namespace septum::internal {

  /// What `--trace` writes, in the Trace Event format that Perfetto reads. Spans go to the file as they end.
  class Timeline : public JobObserver {
  public:
    Timeline(std::string const& fileName, std::uint64_t maxSpans);

    void watch(Options& options, edm::ActivityRegistry& registry) override;
    void planned(Schedule const& schedule) override;
    void finish();

  private:
    /// In the viewer's terms, a process and one of its threads.
    using Track = std::pair<int, unsigned>;
    struct Span {
      Track track;
      std::string_view quotedName;
      char const* category;
      /// In seconds of the steady clock.
      double begin, end;
      /// The members of a JSON object.
      std::string_view details;
      bool isOfOneEvent;
    };

    void endCall(std::string_view quotedName,
                 char const* category,
                 std::string_view details,
                 bool isOfOneEvent = false);
    void addDeviceWork(DeviceWork const& work);
    unsigned rowFor(DeviceWork const& work);
    void add(Span const& span);
    void name(Track track);

    JsonFile file_;
    std::uint64_t maxSpans_;
    double origin_;
    std::string processName_;
    std::vector<std::string> quotedLabels_;  // by module
    /// Each has the limit for itself, so that single events do not crowd out the batches.
    std::atomic<std::uint64_t> eventSpans_ = 0, otherSpans_ = 0;

    std::mutex mutex_;
    std::set<Track> named_;
    /// By device and stream, when the last span of each row ends.
    std::map<Track, std::vector<double>> rowEnds_;
  };

}  // namespace septum::internal
