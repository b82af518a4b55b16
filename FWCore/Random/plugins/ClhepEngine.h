#pragma once

#include <CLHEP/Random/RandFlat.h>
#include <CLHEP/Random/RandGauss.h>
#include <CLHEP/Random/RandomEngine.h>

#include <algorithm>
#include <cstdint>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "FWCore/Random/interface/RandomEngine.h"
#include "FWCore/Utilities/interface/Exception.h"

namespace septum::internal {

  /// Presents a RandomEngine to CLHEP's distributions. Aligned, since each stream's is written by another thread.
  class alignas(64) ClhepEngine : public CLHEP::HepRandomEngine {
  public:
    /// For a module that is about to run on this thread. It may have kept the reference from an earlier call.
    void restartHere(RandomEngine const& engine) {
      engine_ = engine;
      if (lent_) {
        clearThreadCaches();
      }
    }

    /// For a module that will ask for the engine again, on any thread.
    void restart(RandomEngine const& engine) {
      engine_ = engine;
      lent_ = false;
    }

    bool isLent() const { return lent_; }

    CLHEP::HepRandomEngine& lend() {
      if (!std::exchange(lent_, true)) {
        clearThreadCaches();
      }
      return *this;
    }

    double flat() override { return engine_.flat(); }
    void flatArray(int size, double* values) override {
      std::generate_n(values, size, [this] { return engine_.flat(); });
    }
    operator float() override { return engine_.flatFloat(); }
    operator unsigned int() override { return engine_(); }

    void setSeed(long seed, int) override {
      theSeed = seed;
      engine_ = RandomEngine{static_cast<std::uint64_t>(seed)};
    }
    /// CLHEP's lists of seeds end with a 0; a positive `count` may end one sooner.
    void setSeeds(long const* seeds, int count) override {
      setSeed(seeds[0], 0);
      for (int i = 1; seeds[i - 1] != 0 && (count <= 0 || i < count) && seeds[i] != 0; ++i) {
        engine_ = engine_.substream(static_cast<std::uint64_t>(seeds[i]));
      }
    }

    std::string name() const override { return "Philox4x32-10"; }
    void showStatus() const override { std::cout << name() << ", keyed by seed, module label and event id\n"; }

    void saveStatus(char const*) const override { refuseState(); }
    void restoreStatus(char const*) override { refuseState(); }
    std::ostream& put(std::ostream&) const override { refuseState(); }
    std::istream& get(std::istream&) override { refuseState(); }
    std::istream& getState(std::istream&) override { refuseState(); }
    std::vector<unsigned long> put() const override { refuseState(); }
    bool get(std::vector<unsigned long> const&) override { refuseState(); }
    bool getState(std::vector<unsigned long> const&) override { refuseState(); }

  private:
    [[noreturn]] static void refuseState() {
      throw edm::Exception(edm::errors::UnimplementedFeature)
          << "Saving and restoring the state of a random engine is not supported. An event's numbers come back "
             "whenever it is processed with the same seed and module label.";
    }

    // RandGauss::shoot and RandFlat::shootBit keep leftovers for the thread, whatever engine they came from.
    static void clearThreadCaches();

    RandomEngine engine_{0};
    bool lent_ = false;
  };

  inline void ClhepEngine::clearThreadCaches() {
    CLHEP::RandGauss::setFlag(false);

    // The spare bits are private, so they are used up: to the start of a new word, and then all of that word.
    struct Probe final : ClhepEngine {
      double flat() override {
        drawn = true;
        return 0.5;
      }
      int bitsUntilDraw() {
        int bits = 0;
        for (drawn = false; !drawn; ++bits) {
          CLHEP::RandFlat::shootBit(this);
        }
        return bits;
      }
      bool drawn = false;
    } probe;
    probe.bitsUntilDraw();
    static int const bitsInWord = probe.bitsUntilDraw();
    for (int bit = 1; bit < bitsInWord; ++bit) {
      CLHEP::RandFlat::shootBit(&probe);
    }
  }

}  // namespace septum::internal
