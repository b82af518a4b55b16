#pragma once

#include <set>
#include <string>
#include <vector>

#include "FWCore/Output/src/InputTables.h"

namespace septum::internal {

  /// The columns that one output file takes from its input's `Runs` or `LuminosityBlocks`.
  class CarriedTable {
  public:
    /// While the job is planned. `tables` is null if the source reads no files.
    CarriedTable(edm::BranchType branch, InputTables* tables, KeepRules outputCommands, std::string fileName);

    /// Those that products must not take.
    std::set<std::string> const& fields() const { return fields_; }

    /// Makes the file's table from the job's own lumis or runs and the input's, and warns of what it lacks.
    SideTable joinedWith(Leaves leaves, Rows own) const;

  private:
    void warn(InputTables::Table const& input) const;

    edm::BranchType branch_;
    InputTables* tables_;
    KeepRules outputCommands_;
    std::string fileName_;
    std::set<std::string> fields_{fromJobField, fromInputField};
    Leaves leaves_;
    /// For each leaf, which of the input's columns it holds.
    std::vector<std::size_t> positions_;
  };

}  // namespace septum::internal
