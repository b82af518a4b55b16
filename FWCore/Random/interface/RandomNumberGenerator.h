#pragma once

#include <cstdint>

#include "FWCore/Random/interface/RandomEngine.h"
#include "FWCore/Utilities/interface/Identifiers.h"

namespace CLHEP {
  class HepRandomEngine;
}

namespace edm {

  // The interface of RandomNumberGeneratorService; every method answers for the module that calls it.
  // All is inline or pure, because its users' BuildFiles need not name this package.
  class RandomNumberGenerator {
  public:
    RandomNumberGenerator() = default;
    RandomNumberGenerator(RandomNumberGenerator const&) = delete;
    RandomNumberGenerator& operator=(RandomNumberGenerator const&) = delete;
    virtual ~RandomNumberGenerator() = default;

    // Restarted before each acquire and each event method, from the seed, the module's label and the event's id.
    virtual CLHEP::HepRandomEngine& getEngine(StreamID const& stream) = 0;

    // Restarted likewise at the global begin and end of each lumi.
    virtual CLHEP::HepRandomEngine& getEngine(LuminosityBlockIndex const& lumi) = 0;

    // The first of the module's seeds.
    virtual std::uint32_t mySeed() const = 0;

    // An engine that needs no CLHEP and works in kernels. The same for every call with this id; independent of
    // getEngine's.
    virtual septum::RandomEngine engineFor(EventID const& event) const = 0;
  };

}  // namespace edm
