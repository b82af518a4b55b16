#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "FWCore/Histograms/interface/detail/BookedHistogram.h"
#include "FWCore/Histograms/interface/detail/StoredHistogram.h"

namespace edm {
  class ActivityRegistry;
}

namespace septum::internal {

  /// All histograms of a job, for each data set. The service that writes them has it as a member.
  class HistogramBook {
  public:
    explicit HistogramBook(edm::ActivityRegistry& registry);
    HistogramBook(HistogramBook const&) = delete;
    HistogramBook& operator=(HistogramBook const&) = delete;
    ~HistogramBook();

    /// In the job's book. The copies of a module get the same.
    static std::shared_ptr<BookedHistogram> book(HistogramDefinition definition);

    bool isEmpty() const;
    /// Where the file will have something, as far as is known. From PreBeginJob on.
    std::vector<std::string> paths() const;
    /// After PostEndJob.
    void write(std::function<void(StoredHistogram const&)> const& store) const;

  private:
    class Pages;
    std::unique_ptr<Pages> pages_;
  };

}  // namespace septum::internal
