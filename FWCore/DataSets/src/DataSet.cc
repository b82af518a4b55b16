#include "FWCore/DataSets/interface/DataSet.h"

#include "FWCore/DataSets/interface/Ledger.h"
#include "FWCore/Utilities/interface/Exception.h"

namespace septum {

  DataSet const& currentDataSet() {
    auto const* const ledger = internal::Ledger::ofJob();
    if (ledger && ledger->ofOpenRun())
      return *ledger->ofOpenRun();
    if (dataSets().empty())
      throw edm::Exception(edm::errors::Configuration) << "The current data set was asked for, but the job has none. "
                                                          "Give PoolSource dataSets in place of fileNames.";
    throw edm::Exception(edm::errors::LogicError)
        << "The current data set was asked for outside a run. Ask for an event, a lumi or a run, or use dataSets().";
  }

  std::span<DataSet const> dataSets() {
    auto const* const ledger = internal::Ledger::ofJob();
    return ledger ? ledger->dataSets() : std::span<DataSet const>();
  }

}  // namespace septum
