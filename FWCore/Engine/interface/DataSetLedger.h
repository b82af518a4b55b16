#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "FWCore/Utilities/interface/InputTag.h"

namespace septum {

  /// How many events are left after each step. Every shard has the same steps.
  struct CutFlow {
    struct Step {
      void operator+=(Step const& other) {
        events += other.events;
        sumOfWeights += other.sumOfWeights;
        sumOfSquares += other.sumOfSquares;
      }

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
    /// What the events stem from, a line for each stretch of a file. By these, `merge` finds events that were read
    /// twice.
    std::vector<std::string> origins = {};
    /// False if they have gaps, as where a skim's job has left out some of its input.
    bool areOriginsWhole = true;
  };

  /// A copy of a module that reads a varied input.
  struct VariedModule {
    std::string original, variation;
  };

  /// What the configuration has done to vary some inputs.
  struct Variation {
    std::string name;
    /// What its copies must not read. A tag without an instance stands for all of a module's products.
    std::vector<edm::InputTag> inputs;
    /// The labels of the modules that it repeats, and of their copies.
    std::vector<std::string> originals, copies;
    /// The modules that make varied inputs, and so may read anything.
    std::vector<std::string> exempt;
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
    virtual std::vector<Variation> variations() const { return {}; }

  protected:
    ~DataSetLedger() = default;
  };

}  // namespace septum
