#pragma once

#include <optional>
#include <string>
#include <vector>

#include "FWCore/Columns/interface/TreeWriter.h"
#include "FWCore/Engine/interface/KeepRules.h"
#include "FWCore/EventFormat/interface/InputHistory.h"
#include "FWCore/Output/plugins/NanoAODNames.h"
#include "FWCore/Output/plugins/TableContent.h"

namespace septum::internal {

  /// The branches of NanoAOD's `Events`, and which leaf of the events' content fills which.
  class NanoAODEvents {
  public:
    /// `input` is null if no column of a file is kept. Throws a Configuration error if two branches would have one
    /// name.
    NanoAODEvents(TableContent const& content,
                  NanoAODNames const& names,
                  KeepRules const& outputCommands,
                  InputColumns const* input);

    Branches const& branches() const { return branches_; }

    /// Throws unless the last entry of the content's columns fits the branches. For any thread.
    void check(Column const* columns) const;

  private:
    class Builder;

    /// A leaf, and what messages call it.
    struct Source {
      std::size_t leaf;
      std::string name;
    };

    struct Collection {
      std::string counter;
      std::vector<Source> lists;
      /// The input's own counter, if that is kept.
      std::optional<Source> stated = {};
    };

    Branches branches_;
    std::vector<Source> presences_, listsOfOne_;
    std::vector<Collection> collections_;
  };

}  // namespace septum::internal
