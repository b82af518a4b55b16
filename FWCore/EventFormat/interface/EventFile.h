#pragma once

#include "FWCore/EventFormat/interface/Format.h"

// The names of an event file's tables and fields may have no checksum. With a wrong one, the file would still read,
// as a flat file or with made-up ids.
namespace septum::internal {

  /// For a file without a description: whether its runs or lumis show that it once had one.
  bool hasLostDescription(InputFile const& file);

  /// As `readDescription`. Throws FileOpenError if that is lost, or if the events lack their ids or what it lists.
  std::optional<FileDescription> readIntactDescription(InputFile const& file);

}  // namespace septum::internal
