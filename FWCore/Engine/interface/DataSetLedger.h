#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace septum {

  /// How many events are left after each step. Every shard has the same steps.
  struct CutFlow {
    struct Step {
      std::string name;
      double events = 0, sumOfWeights = 0, sumOfSquares = 0;
    };

    std::string name;
    std::vector<Step> steps;
  };

  struct DataSetRecord {
    // These are the same in every shard.
    std::string name;
    /// For a legend; empty for the name.
    std::string label;
    bool isData = false;
    /// In pb, of simulation; in 1/pb, of data, and 0 if it is unknown.
    double crossSection = 0, luminosity = 0;
    std::size_t files = 0;

    // These add up over shards.
    /// Each file adds the share of its entries that has been gone through. The whole data set gives `files`.
    double filesRead = 0;
    double eventsRead = 0;
    /// Of the generated events, before any skim, that the part which was read stands for.
    double generatedEvents = 0, sumOfWeights = 0, sumOfSquares = 0;
    std::vector<CutFlow> cutFlows;
  };

  /// A copy of a module that reads a varied input.
  struct VariedModule {
    std::string original, variation;
  };

  /// What the file of histograms needs to know of a job's data sets. It is found with `edm::Service`, from PreBeginJob
  /// to PostEndJob.
  class DataSetLedger {
  public:
    /// All, whether they were read or not; none in a job without data sets. The sums count at PostEndJob.
    virtual std::vector<DataSetRecord> records() const = 0;
    /// At PreGlobalBeginRun: the index of that run's data set. Each data set must begin a new run.
    virtual std::size_t current() const = 0;
    virtual std::optional<VariedModule> variedModule(std::string const& label) const = 0;

  protected:
    ~DataSetLedger() = default;
  };

}  // namespace septum
