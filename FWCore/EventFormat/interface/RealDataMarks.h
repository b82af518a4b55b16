#pragma once

#include <cstdint>
#include <vector>

#include "FWCore/Columns/interface/FileWriter.h"
#include "FWCore/Columns/interface/InputFile.h"

namespace septum::internal {

  /// Every NanoAOD skim has it.
  inline constexpr char const* realDataTable = "SeptumRealData";

  /// Which events of a NanoAOD skim are real. A tree of its own says so, since `Events` has only the user's branches.
  class RealDataMarks {
  public:
    RealDataMarks() = default;
    /// Empty unless the file has them for all its events, which it has not once it is joined with other files.
    explicit RealDataMarks(InputFile const& file);

    /// Takes a `bool` for each further event.
    void add(Column const& areReal);
    SideTable toTable() const;

    bool empty() const { return stretches_.empty(); }
    bool isReal(std::uint64_t entry) const { return at(entry).isReal; }
    bool areAlike(std::uint64_t first, std::uint64_t count) const { return at(first).end >= first + count; }

  private:
    struct Alike {
      std::uint64_t end;
      bool isReal;
    };

    void add(std::uint64_t events, bool areReal);
    Alike const& at(std::uint64_t entry) const;

    std::vector<Alike> stretches_;
  };

}  // namespace septum::internal
