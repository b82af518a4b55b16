#include "HeterogeneousTest/GpuBenchmark/test/Samples.h"

#include <bit>
#include <ctime>
#include <stdexcept>

#include "HeterogeneousTest/Clusters/interface/Generator.h"
#include "HeterogeneousTest/Clusters/interface/HostChain.h"

namespace septum::gpubench {

  namespace {
    std::uint32_t bitsOf(float value) { return std::bit_cast<std::uint32_t>(value); }

    std::uint32_t checksumOf(TableView<Sum const> sums) {
      std::uint32_t total = 0;
      auto const size = static_cast<std::uint32_t>(sums.size());
      float const* const values = sums.columns().value;
      for (std::uint32_t i = 0; i != size; ++i)
        total += bitsOf(values[i]) ^ i;
      return total;
    }

    std::uint32_t checksumOf(TableView<pixels::Cluster const> clusters) {
      std::uint32_t total = 0;
      for (std::uint32_t i = 0; i != clusters.size(); ++i) {
        pixels::Cluster const one = clusters[i];
        total += (one.module + (one.size << 16) + bitsOf(one.charge) + 3 * bitsOf(one.column) + bitsOf(one.row)) ^ i;
      }
      return total;
    }

    void requireSame(std::uint32_t found, std::uint32_t expected) {
      if (found != expected)
        throw std::runtime_error("An event's result is wrong.");
    }

    double secondsOf(clockid_t clock) {
      timespec time{};
      clock_gettime(clock, &time);
      return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
    }
  }  // namespace

  // The numbers of events are prime, so that a buffer that is reused does not hold the next right result already.
  Sample<Terms> makeTerms(std::size_t floats, bool isPinned) {
    std::size_t const count = floats > 10'000 ? 7 : 1021;
    Sample<Terms> sample;
    if (isPinned)
      sample.pinned = PinnedBuffer<float>(2 * floats * count);
    RandomEngine random;
    Table<Sum> sums(floats);
    for (std::size_t event = 0; event != count; ++event) {
      Table<Terms> terms(isPinned ? 0 : floats);
      if (isPinned) {
        float* const first = sample.pinned.data() + 2 * floats * event;
        terms = Table<Terms>::borrow({{.a = first, .b = first + floats}, floats});
      }
      for (std::size_t i = 0; i != floats; ++i) {
        std::uint32_t const bits = random();
        terms[i] = {.a = static_cast<float>(bits >> 16), .b = static_cast<float>(bits & 0xffff) / 3};
        sums[i].value = terms[i].a + terms[i].b;
      }
      sample.events.push_back({std::move(terms), checksumOf(sums)});
    }
    return sample;
  }

  Table<pixels::ChipGain> makeGains() { return pixels::generateGains(RandomEngine(1)); }

  Sample<pixels::RawHit> makeHits() {
    Sample<pixels::RawHit> sample;
    auto const gains = makeGains();
    pixels::HostChain chain;
    for (unsigned event = 0; event != 251; ++event) {
      auto hits = pixels::generateHits(RandomEngine(0, event), 1500 + 4 * (event * 97 % 251));
      auto const checksum = checksumOf(chain.run(hits, gains, cuts));
      sample.events.push_back({std::move(hits), checksum});
    }
    return sample;
  }

  void check(TableView<Sum const> sums, std::uint32_t checksum) { requireSame(checksumOf(sums), checksum); }

  void check(TableView<pixels::Cluster const> clusters, std::uint32_t checksum) {
    requireSame(checksumOf(clusters), checksum);
  }

  long long ticksIn(double seconds) {
    int kilohertz = 0;
    hipCheck(hipDeviceGetAttribute(&kilohertz, hipDeviceAttributeClockRate, 0));
    return static_cast<long long>(seconds * 1000 * kilohertz);
  }

  double wallSeconds() { return secondsOf(CLOCK_MONOTONIC); }
  double cpuSeconds() { return secondsOf(CLOCK_PROCESS_CPUTIME_ID); }

}  // namespace septum::gpubench
