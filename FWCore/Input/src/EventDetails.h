#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "FWCore/EventFormat/interface/Format.h"
#include "FWCore/EventFormat/interface/RealDataMarks.h"
#include "FWCore/Input/src/Chunk.h"

namespace septum::internal {

  /// What a file says of its events beside their ids: their times, whether they are real, and the like.
  class EventDetails {
  public:
    /// In the order of their leaves.
    enum Detail : std::uint8_t { Time, IsRealData, Type, BunchCrossing, Orbit, Count };
    /// For each detail, where the chunks have its column, if the job has asked for that.
    using Positions = std::array<std::optional<std::size_t>, Count>;

    struct OfFile {
      OfFile() = default;
      OfFile(InputFile const& file, bool isSeptums);

      std::array<bool, Count> isStored = {};
      bool hasGenWeight = false;
      RealDataMarks marks;
      /// What its data set says, which goes before all that.
      std::optional<bool> isData;
    };

    /// Reads what the chunk's file has, and the job has not asked for.
    EventDetails(Chunk const& chunk, OfFile const& file, Positions const& positions);

    /// Whether all the chunk's events have those of `common()`.
    bool areAlike() const { return areAlike_; }
    edm::EventAuxiliary const& common() const { return common_; }

    /// For any thread, as long as the chunk lives.
    edm::EventAuxiliary of(edm::EventID const& id, std::size_t row) const {
      return isAnyStored_ ? stored(id, row) : edm::EventAuxiliary(id, {}, seemsReal(id));
    }

  private:
    /// Simulation has the run number 1, or else at least a generator's weight.
    bool seemsReal(edm::EventID const& id) const { return isData_.value_or(lacksGenWeight_ & (id.run() != 1)); }
    edm::EventAuxiliary stored(edm::EventID const& id, std::size_t row) const;
    void take(RealDataMarks const& marks, Chunk const& chunk);

    bool isAnyStored_ = false, lacksGenWeight_, areAlike_;
    std::optional<bool> isData_;
    edm::EventAuxiliary common_;
    /// Null for what the file lacks.
    std::array<Column const*, Count> columns_ = {};
    std::vector<std::unique_ptr<Column>> unforeseen_;
  };

}  // namespace septum::internal
