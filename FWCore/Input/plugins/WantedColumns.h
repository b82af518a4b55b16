#pragma once

#include <optional>
#include <string>

#include "FWCore/Columns/interface/InputFile.h"
#include "FWCore/RuntimeTables/interface/WantedTable.h"

namespace septum::internal {

  /// The name of a table's column in a file. The column of a plain number or list has no name of its own.
  std::string columnInFile(std::string const& prefix, char separator, std::string const& column);

  /// Fills in from the file, if there is one, what a request for the table `prefix` leaves open. None if the file has
  /// nothing of it.
  std::optional<RuntimeSchema> schemaInFile(TableRequest const& request,
                                            std::string const& prefix,
                                            InputFile const* file);

}  // namespace septum::internal
