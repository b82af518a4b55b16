#pragma once

#include <TFile.h>

#include <map>
#include <set>
#include <string>

class TH1;

namespace septum::internal {

  /// Finds the histograms that modules scale or divide in endJob. If they go by the shard's own events, as in
  /// normalising, then the sum of the shards is not the single job's result.
  class RescaledHistograms {
  public:
    /// The object at the top of a shard's file that lists them, if there are any.
    static constexpr char const* listName = "SeptumRescaled";

    void beforeEndJob(TFile const& file);
    /// Writes the list.
    void afterEndJob(TFile& file) const;

    /// Their paths in the file.
    static std::set<std::string> listedIn(TFile& file);

  private:
    struct Contents {
      explicit Contents(TH1 const& histogram);
      bool isRescaledTo(Contents const& later) const;

      double entries, sum = 0, magnitude = 0;
    };

    /// Those that the events have filled, as they were before endJob.
    std::map<std::string, Contents> filled_;
  };

}  // namespace septum::internal
