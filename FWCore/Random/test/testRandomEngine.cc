#define CATCH_CONFIG_MAIN
#include <array>
#include <catch2/catch_all.hpp>
#include <cmath>
#include <random>
#include <set>
#include <type_traits>

#include "FWCore/Random/interface/RandomEngine.h"

using septum::RandomEngine;

static_assert(std::uniform_random_bit_generator<RandomEngine>);
static_assert(std::is_trivially_copyable_v<RandomEngine>);

namespace {

  using Words = std::array<std::uint32_t, 8>;

  Words firstWords(RandomEngine engine) {
    Words words{};
    for (auto& word : words) {
      word = engine();
    }
    return words;
  }

  // Within five standard errors, for a distribution whose kurtosis is at most 3.
  template <class F>
  void checkMoments(F draw, double mean, double variance) {
    constexpr int count = 100'000;
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < count; ++i) {
      double const deviation = draw() - mean;
      sum += deviation;
      squares += deviation * deviation;
    }
    CHECK(std::abs(sum / count) < 5 * std::sqrt(variance / count));
    CHECK(std::abs(squares / count - variance) < 5 * variance * std::sqrt(2.0 / count));
  }

}  // namespace

TEST_CASE("the engine gives the words that cuRAND's Philox4x32-10 gives") {
  CHECK(firstWords(RandomEngine{0, 0}) ==
        Words{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8, 0xf8e4cca4, 0x5cb200db, 0xb1a574eb, 0x097eff67});
  CHECK(firstWords(RandomEngine{~0ULL, ~0ULL}) ==
        Words{0x3d3be307, 0x716983d6, 0x70094bed, 0x36c3cf91, 0x933684c8, 0x53e5a0af, 0xd2fd021a, 0xb4c93c70});
  CHECK(firstWords(RandomEngine{0x299f31d0a4093822, 0x0370734413198a2e}) ==
        Words{0xb60a410e, 0x61bd7780, 0xa53f3958, 0x3d51eb3f, 0x314ddb4b, 0x0ab83527, 0x9fc3cabe, 0x3fc8cf4c});
}

TEST_CASE("a substream does not depend on what its parent has drawn") {
  RandomEngine engine{1, 2};
  auto const before = firstWords(engine.substream(3));
  engine.flat();
  CHECK(firstWords(engine.substream(3)) == before);
}

TEST_CASE("substreams differ from each other, also when nested or of another sequence") {
  RandomEngine const engine{1, 2};
  std::set<Words> seen{firstWords(engine)};
  for (std::uint64_t i = 0; i < 100; ++i) {
    seen.insert(firstWords(engine.substream(i)));
    seen.insert(firstWords(engine.substream(i).substream(0)));
    seen.insert(firstWords(engine.substream((i + 1) << 32)));
    seen.insert(firstWords(engine.withSequence(3).substream(i)));
  }
  CHECK(seen.size() == 401);
}

TEST_CASE("the distributions have the right mean and variance") {
  RandomEngine engine{42};
  std::uint64_t index = 0;
  checkMoments([&] { return engine.flat(); }, 0.5, 1.0 / 12);
  checkMoments([&] { return engine.flatFloat(); }, 0.5, 1.0 / 12);
  checkMoments([&] { return engine.gauss(10, 2); }, 10, 4);
  checkMoments([&] { return engine.substream(index++).flat(); }, 0.5, 1.0 / 12);
}
