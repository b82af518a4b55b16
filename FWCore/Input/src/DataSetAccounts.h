#pragma once

#include <map>
#include <memory>
#include <vector>

#include "FWCore/Engine/interface/ColumnSource.h"
#include "FWCore/Input/src/EventReader.h"
#include "FWCore/Input/src/GeneratedSums.h"

namespace septum::internal {

  class Ledger;

  /// The part of PoolSource that works out how much of each data set a job or shard has read, and which generated
  /// events that stands for. A file counts by the share of its selected events that were processed. One without any is
  /// tied to the next event, or else to the end of the job. So the shards of a job add up to each file once.
  class DataSetAccounts {
  public:
    /// Throws if the job has no ledger.
    explicit DataSetAccounts(EventReader::Options options);

    /// The options of a reader that shows it each file.
    EventReader::Options watching(EventReader::Options options);
    /// Once the reader knows its files, and before any module is made.
    void open(EventReader const& reader);
    /// Throws if the sums would not hold for what the job writes.
    void checkOutputs(InputDemand const& demand) const;
    /// Throws what the first file of each data set would, hours later.
    void tryFirstFiles(EventReader const& reader);

    void announce(unsigned dataSet);
    /// Before a seek.
    void forgetVisits() { visits_.clear(); }
    void noteProcessed(ProcessedEvents const& events) { processed_ = events; }
    /// Writes the sums into the ledger.
    void close(EventReader const& reader);

  private:
    std::shared_ptr<FileSums const> sumsAt(std::size_t position,
                                           std::shared_ptr<InputFile> const& file,
                                           unsigned dataSet);
    /// Gives each file its part of a sum that the configuration states.
    void shareOut(EventReader const& reader, DataSetDefinition const& dataSet);

    EventReader::Options const options_;
    Ledger& ledger_;
    /// By the file's position among the reader's.
    std::map<std::size_t, std::shared_ptr<FileSums const>> sums_;
    std::map<std::size_t, double> statedWeights_;
    /// By data set, whether its files say how many events were generated.
    std::map<unsigned, bool> hasCounts_;
    std::vector<std::shared_ptr<FileVisit const>> visits_;
    ProcessedEvents processed_;
  };

}  // namespace septum::internal
