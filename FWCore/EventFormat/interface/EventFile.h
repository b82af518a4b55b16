#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "FWCore/EventFormat/interface/ScopeTableReader.h"

namespace septum::internal {

  /// An open file of events, flat or Septum's, with its other tables. For one thread. While it lives, the file's
  /// descriptor stays open.
  class EventFile {
  public:
    /// Throws FileOpenError if the description is lost, or if the events lack their ids or what it lists: the names of
    /// tables and fields may have no checksum, and with a wrong one the file would read as flat, or with made-up ids.
    explicit EventFile(InputFile const& file);
    /// Checks nothing.
    EventFile(InputFile const& file, std::optional<FileDescription> known)
        : events(file), description(std::move(known)) {}

    /// Its runs or lumis, which are opened when they are first asked for.
    ScopeTableReader const& scopes(edm::BranchType branch) const;
    /// The columns of its events, without those that hold products or tell of events or of other columns.
    std::vector<std::string> inputColumns() const;
    /// Those of its events, as InputFile takes them. Of flat files, only a NanoAOD skim has any.
    std::map<std::string, std::string> presenceFields() const;

    InputFile const& events;
    /// None for a flat file.
    std::optional<FileDescription> const description;

  private:
    mutable std::optional<ScopeTableReader> scopes_[edm::NumBranchTypes];
  };

  /// Whether it has a description, or its runs or lumis show that it once had one.
  bool seemsWrittenBySeptum(InputFile const& file);

}  // namespace septum::internal
