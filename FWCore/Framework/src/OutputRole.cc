#include "FWCore/Framework/interface/detail/OutputRole.h"

#include "FWCore/ParameterSet/interface/ParameterSetDescription.h"

namespace septum::internal {

  void OutputParameters::fillDescription(edm::ParameterSetDescription& description,
                                         std::vector<std::string> const& outputCommands) {
    description.addUntracked("outputCommands", outputCommands);
    edm::ParameterSetDescription selection;
    selection.addOptional<std::vector<std::string>>("SelectEvents");
    description.addUntracked("SelectEvents", selection);
    edm::ParameterSetDescription dataset;
    dataset.setAllowAnything();
    description.addOptionalUntracked("dataset", dataset)->setComment("Labels for other tools.");
  }

}  // namespace septum::internal
