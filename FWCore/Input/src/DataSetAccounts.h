#pragma once

#include <map>
#include <memory>
#include <vector>

#include "FWCore/Engine/interface/ColumnSource.h"
#include "FWCore/Input/src/GeneratedSums.h"
#include "FWCore/Input/src/ReadStretches.h"

namespace septum::internal {

  class Ledger;

  /// The part of PoolSource that works out how much of each data set a job or shard has read, and which generated
  /// events that stands for.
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
    /// Those by which the file is compared with the job's others, and with those of jobs that are merged with it.
    Origins toCompare(Origins origins, InputFile const& file, DataSetDefinition const& dataSet) const;
    /// Throws if the file has events or sums that the job has met in another, or has them twice.
    void refuseOverlap(Origins const& origins, std::string const& path);
    /// Gives each file its part of a sum that the configuration states.
    void shareOut(EventReader const& reader, DataSetDefinition const& dataSet);

    EventReader::Options const options_;
    Ledger& ledger_;
    /// By the file's position among the reader's.
    std::map<std::size_t, std::shared_ptr<FileSums const>> sums_;
    std::map<std::size_t, double> statedWeights_;
    std::map<std::size_t, Origins> origins_;
    /// All of those by their ids, each with its file.
    std::multimap<std::uint64_t, std::pair<Origin, std::string>> met_;
    /// By data set, whether its files say how many events were generated.
    std::map<unsigned, bool> hasCounts_;
    FileVisits visits_;
    ProcessedEvents processed_;
  };

}  // namespace septum::internal
