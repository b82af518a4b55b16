#pragma once

#include <math.h>  // NOLINT(modernize-deprecated-headers): device compilers overload the global names

#include <cstdint>

#if defined(__HIPCC__) || defined(__CUDACC__)
#define SEPTUM_ANYWHERE __host__ __device__
#else
#define SEPTUM_ANYWHERE
#endif

namespace septum {

  // The counter-based generator Philox4x32-10 of Salmon, Moraes, Dror and Shaw (SC11). A small value that can be passed
  // to a kernel; a copy repeats the numbers of its original, so give each element its own substream().
  class RandomEngine {
  public:
    using result_type = std::uint32_t;

    // Each key has 2^64 sequences that never overlap.
    SEPTUM_ANYWHERE constexpr explicit RandomEngine(std::uint64_t key = 0, std::uint64_t sequence = 0)
        : key_{key}, sequence_{sequence} {}

    // An independent engine that depends on the index, but not on how many numbers were drawn from this one.
    SEPTUM_ANYWHERE constexpr RandomEngine substream(std::uint64_t index) const {
      return RandomEngine{philox({blockNeverDrawn, index}, key_).low, sequence_};
    }

    // The start of another sequence of the same key.
    SEPTUM_ANYWHERE constexpr RandomEngine withSequence(std::uint64_t sequence) const {
      return RandomEngine{key_, sequence};
    }

    SEPTUM_ANYWHERE static constexpr result_type min() { return 0; }
    SEPTUM_ANYWHERE static constexpr result_type max() { return 0xffffffff; }

    // 32 random bits.
    SEPTUM_ANYWHERE constexpr result_type operator()() {
      if (drawn_ % wordsInBlock == 0) {
        block_ = philox({drawn_ / wordsInBlock, sequence_}, key_);
      }
      auto const word = drawn_++ % wordsInBlock;
      return static_cast<result_type>((word < 2 ? block_.low : block_.high) >> (word % 2 * 32));
    }

    // Uniform between 0 and 1, and never either: the middle of one of 2^52 (2^23) equal steps.
    SEPTUM_ANYWHERE constexpr double flat() {
      std::uint64_t const high = (*this)();
      return (static_cast<double>(join((*this)(), high) >> 12) + 0.5) * 0x1p-52;
    }
    SEPTUM_ANYWHERE constexpr float flatFloat() { return (static_cast<float>((*this)() >> 9) + 0.5F) * 0x1p-23F; }

    // Box-Muller. The last bits depend on the device's log and cos.
    SEPTUM_ANYWHERE double gauss(double mean = 0, double sigma = 1) {
      double const radius = ::sqrt(-2 * ::log(flat()));
      return mean + sigma * radius * ::cos(6.283185307179586 * flat());
    }

  private:
    // Four 32-bit words, the first in the low half of `low`.
    struct Block {
      std::uint64_t low = 0;
      std::uint64_t high = 0;
    };

    static constexpr std::uint64_t wordsInBlock = 4;
    static constexpr std::uint64_t blockNeverDrawn = ~std::uint64_t{0};

    SEPTUM_ANYWHERE static constexpr std::uint64_t lowWord(std::uint64_t words) { return words & 0xffffffff; }
    SEPTUM_ANYWHERE static constexpr std::uint64_t highWord(std::uint64_t words) { return words >> 32; }
    SEPTUM_ANYWHERE static constexpr std::uint64_t join(std::uint64_t low, std::uint64_t high) {
      return lowWord(low) | high << 32;
    }

    SEPTUM_ANYWHERE static constexpr Block philox(Block counter, std::uint64_t key) {
      for (int round = 0; round < 10; ++round) {
        std::uint64_t const first = lowWord(counter.low) * 0xd2511f53;
        std::uint64_t const second = lowWord(counter.high) * 0xcd9e8d57;
        counter = {join(highWord(second) ^ highWord(counter.low) ^ lowWord(key), second),
                   join(highWord(first) ^ highWord(counter.high) ^ highWord(key), first)};
        key = join(lowWord(key) + 0x9e3779b9, highWord(key) + 0xbb67ae85);
      }
      return counter;
    }

    std::uint64_t key_;
    std::uint64_t sequence_;
    std::uint64_t drawn_ = 0;
    Block block_;
  };

}  // namespace septum

#undef SEPTUM_ANYWHERE
