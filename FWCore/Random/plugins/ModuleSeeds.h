#pragma once

#include <cstdint>
#include <string_view>
#include <type_traits>
#include <vector>

#include "FWCore/Random/interface/RandomEngine.h"
#include "FWCore/Utilities/interface/Identifiers.h"

namespace septum::internal {

  /// Derives all of one module's engines. Users' results depend on every step here, and on the values of Use.
  class ModuleSeeds {
  public:
    enum class Use : std::uint64_t { engineFor, acquire, eventMethod, beginLumi, endLumi, beforeEvents };

    /// `seeds` is not empty.
    ModuleSeeds(std::vector<std::uint32_t> const& seeds, std::string_view label, std::uint32_t eventSeedOffset)
        : firstSeed_{seeds.front()}, eventSeedOffset_{eventSeedOffset} {
      absorb(seeds);
      absorb(label);
      ofModule_ = root_;
    }

    /// Simulated data sets share their events' ids, and must not share their random numbers.
    void enterDataSet(std::string_view name) {
      root_ = ofModule_;
      absorb(name);
    }

    std::uint32_t firstSeed() const { return firstSeed_; }

    RandomEngine engine(Use use, edm::EventID const& id) const {
      edm::LuminosityBlockID const lumi{id.run(), id.luminosityBlock()};
      return derive(use, eventSeedOffset_, lumi).withSequence(id.event());
    }

    RandomEngine engine(Use use, edm::LuminosityBlockID const& id) const { return derive(use, 0, id); }

  private:
    // The length comes first, so that no two different lists of seeds and labels give the same steps.
    template <class Range>
    void absorb(Range const& values) {
      root_ = root_.substream(values.size());
      for (auto const value : values) {
        root_ = root_.substream(static_cast<std::make_unsigned_t<typename Range::value_type>>(value));
      }
    }

    RandomEngine derive(Use use, std::uint64_t offset, edm::LuminosityBlockID const& lumi) const {
      return root_.substream(offset << 32 | static_cast<std::uint64_t>(use)).substream(lumi.value());
    }

    RandomEngine root_{0}, ofModule_{0};
    std::uint32_t firstSeed_;
    std::uint32_t eventSeedOffset_;
  };

}  // namespace septum::internal
