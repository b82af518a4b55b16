#pragma once

#include <mutex>
#include <span>
#include <vector>

#include "FWCore/DataSets/interface/DataSet.h"
#include "FWCore/Engine/interface/DataSetLedger.h"
#include "FWCore/ParameterSet/interface/ParameterSetfwd.h"

namespace edm {
  class ActivityRegistry;
}

namespace septum::internal {

  /// The column that the source adds to every file of a data set.
  inline constexpr char const* weightColumn = "DataSet_weight";

  /// The service DataSetService. The source tells it what has been read, and a module what has passed the filters.
  class Ledger final : public DataSetLedger {
  public:
    static constexpr bool keepsNothingForEvents = true;

    Ledger(edm::ParameterSet const& parameters, edm::ActivityRegistry& registry);
    static void fillDescriptions(edm::ConfigurationDescriptions& descriptions);

    /// Null if the job has none.
    static Ledger* ofJob();

    std::span<DataSet const> dataSets() const { return dataSets_; }
    /// Null outside runs.
    DataSet const* ofOpenRun() const { return ofOpenRun_; }

    // For the source.

    void addDataSet(DataSet const& dataSet, std::size_t files);
    /// Says whose run is the next to begin.
    void announce(std::size_t dataSet) { announced_ = dataSet; }
    /// For its sums, once the last event has ended.
    DataSetRecord& recordOf(std::size_t dataSet) { return records_.at(dataSet); }

    // For the module that counts.

    void declareCutFlows(std::vector<CutFlow> const& empty);
    /// To those of the open run's data set. Any thread may call it.
    void addCutFlows(std::vector<CutFlow> const& counted);

    std::vector<DataSetRecord> records() const override { return records_; }
    std::size_t current() const override { return announced_; }
    std::optional<VariedModule> variedModule(std::string const& label) const override;
    std::vector<Variation> variations() const override { return variations_; }

  private:
    std::vector<DataSet> dataSets_;
    std::vector<DataSetRecord> records_;
    std::vector<Variation> variations_;
    /// These change only while no event is in flight.
    std::size_t announced_ = 0;
    DataSet const* ofOpenRun_ = nullptr;
    std::mutex cutFlowMutex_;
  };

}  // namespace septum::internal
