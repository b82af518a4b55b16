#include <algorithm>
#include <array>
#include <catch2/catch_all.hpp>
#include <limits>
#include <vector>

#include "FWCore/Utilities/interface/Exception.h"
#include "HeterogeneousCore/Analysis/interface/Analysis.h"
#include "HeterogeneousCore/Analysis/test/Particles.h"

using namespace septum::analysis;
using analysistest::Particle;
using analysistest::randomParticles;
using Catch::Matchers::WithinAbs;
using Catch::Matchers::WithinRel;

namespace {
  using Indices = std::vector<std::array<unsigned, 3>>;
  constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();
  constexpr auto ptOf = [](auto particle) { return particle.pt; };
  constexpr auto numberOf = [](auto particle) { return particle.number; };

  double exactMass(Particle a, Particle b) {
    using Real = long double;
    auto const z = [](Particle p) { return p.pt * std::sinh(Real{p.eta}); };
    auto const energy = [&](Particle p) { return std::hypot(Real{p.pt}, z(p), Real{p.mass}); };
    Real const product = energy(a) * energy(b) - z(a) * z(b) - Real{a.pt} * b.pt * std::cos(Real{a.phi} - b.phi);
    return static_cast<double>(std::sqrt(Real{a.mass} * a.mass + Real{b.mass} * b.mass + 2 * product));
  }

  Particle at(float eta, float phi) { return {10, eta, phi, 0, 0}; }
}  // namespace

TEST_CASE("a four-vector gives back what it was made from") {
  for (auto const particle : randomParticles(50)) {
    FourVector const vector = fourVector(particle);
    CHECK_THAT(vector.pt(), WithinRel(double{particle.pt}, 1e-6));
    CHECK_THAT(vector.eta(), WithinAbs(particle.eta, 1e-6));
    CHECK_THAT(vector.phi(), WithinAbs(particle.phi, 1e-6));
    CHECK_THAT(vector.mass(), WithinAbs(particle.mass, 1e-6));
    CHECK_THAT((vector * 3 - vector).mass(), WithinAbs(2 * particle.mass, 1e-5));
  }
  CHECK_THAT((FourVector{0, 0, 3, 5}.rapidity()), WithinRel(std::log(2.), 1e-14));
  CHECK((FourVector{}.eta() == 0 && FourVector{1, 0, 0, 0.999}.mass() == 0));
  CHECK(std::isnan(invariantMass(at(notANumber, 0), at(0, 0))));
}

TEST_CASE("light, fast objects keep their mass, though their rows are floats") {
  Particle const muon{900, 2.4F, 1, 0.10566F, 0}, neighbour{700, 2.4005F, 1.0005F, 0.10566F, 1};
  CHECK_THAT(fourVector(muon).mass(), WithinRel(0.10566, 1e-5));
  CHECK_THAT(invariantMass(muon, fourVector(neighbour)), WithinRel(exactMass(muon, neighbour), 3e-4));
}

TEST_CASE("angles wrap around") {
  double const gap = 2 * std::numbers::pi - 6;
  CHECK_THAT(deltaPhi(at(0, 3), at(0, -3)), WithinAbs(-gap, 1e-14));
  CHECK_THAT(deltaPhi(at(0, -3), at(0, 3)), WithinAbs(gap, 1e-14));
  CHECK_THAT(deltaPhi(at(0, 61), at(0, 0)), WithinAbs(1 - 10 * gap, 1e-12));
  CHECK_THAT(deltaR(at(1, 3), fourVector(at(-1, -3))), WithinRel(std::hypot(2, gap), 1e-6));

  struct {
    float pt = 40, phi = -3;
  } const missing;
  CHECK_THAT(transverseMass(missing, at(2, 3)), WithinRel(std::sqrt(800 * (1 - std::cos(gap))), 1e-12));
  CHECK_THAT(transverseMass(at(0, 0), at(0, 1e-9F)), WithinRel(1e-8, 1e-6));
}

TEST_CASE("combinations are those of nested loops") {
  unsigned const size = GENERATE(0, 1, 2, 3, 4, 7), otherSize = GENERATE(0, 1, 3);
  std::vector<int> const items(size), others(otherSize);
  Indices expected[3], found[3];
  for (unsigned i = 0; i < size; ++i) {
    for (unsigned j = i + 1; j < size; ++j) {
      expected[0].push_back({i, j});
      for (unsigned k = j + 1; k < size; ++k)
        expected[1].push_back({i, j, k});
    }
    for (unsigned j = 0; j < otherSize; ++j)
      expected[2].push_back({i, j});
  }
  for (auto const [i, j] : pairs(items))
    found[0].push_back({i, j});
  for (auto const [i, j, k] : triples(items))
    found[1].push_back({i, j, k});
  for (auto const [i, j] : crossPairs(items, others))
    found[2].push_back({i, j});
  CHECK(std::ranges::equal(found, expected));
  CHECK(std::ranges::distance(indices(items)) == size);
}

TEST_CASE("the four-vectors of a table have no limit on their number") {
  auto const particles = randomParticles(100);
  auto const vectors = fourVectors(particles);
  REQUIRE(std::ranges::distance(vectors) == 100);
  CHECK(countIf(pairs(particles), [&](IndexPair pair) {
          double const exact = exactMass(particles[pair.first], particles[pair.second]);
          return std::abs(vectors.sum(pair).mass() / exact - 1) < 1e-5;
        }) == 4950);
  auto const isHeavy = [](FourVector vector) { return vector.mass() > 4; };
  CHECK(std::ranges::distance(where(fourVectors(particles), isHeavy)) == std::ranges::count_if(vectors, isHeavy));
  CHECK(vectors.sum({1, 47, 99}).mass() == invariantMass(particles[1], particles[47], particles[99]));
}

TEST_CASE("the combination nearest in mass is the one that minBy finds") {
  auto particles = randomParticles(GENERATE(2, 3, 9, 52));
  particles[1].eta = notANumber;
  particles.push_back(particles[particles.size() - 1]);  // so that some tie
  double const mass = GENERATE(0, 20, 172.5, 1e4);
  auto const vectors = fourVectors(particles);
  auto const found = vectors.nearestInMass(triples(particles), mass);
  auto const expected =
      minBy(triples(particles), [&](auto three) { return std::abs(vectors.sum(three).mass() - mass); });
  CHECK((found.isFound == expected.isFound && found.key == expected.key && found->third == expected->third));
}

TEST_CASE("the best is the first of equals, is never NaN, and is a copy") {
  septum::Table<Particle> particles;
  CHECK(!maxBy(particles, ptOf));
  particles.push_back({notANumber, 0, 0, 0, 0});
  CHECK(!minBy(particles, ptOf));
  for (float const pt : {7.F, 3.F, notANumber, 9.F, 3.F, 9.F})
    particles.push_back({pt, 0, 0, 0, static_cast<int>(particles.size())});
  auto const hardest = maxBy(particles, ptOf);
  CHECK(minBy(particles, ptOf)->number == 2);
  particles[4].number = -1;
  CHECK((hardest && hardest->number == 4 && hardest.key == 9));
}

TEST_CASE("counts, sums and scans see what is selected") {
  auto const particles = randomParticles(6);
  auto const isOdd = [](auto particle) { return particle.number % 2 == 1; };
  auto const odd = where(joined(particles, randomParticles(4)), isOdd);
  CHECK((countIf(particles, isOdd) == 3 && anyOf(particles, isOdd) && !anyOf(randomParticles(1), isOdd)));
  CHECK(sumOf(odd, numberOf) == 13);
  std::vector<unsigned> sums(5);
  CHECK(inclusiveScan(odd, numberOf, sums.data()) == 13);
  CHECK(sums == std::vector<unsigned>{1, 4, 9, 10, 13});
  CHECK(exclusiveScan(sums, std::identity(), sums.data()) == 37);
  CHECK(sums == std::vector<unsigned>{0, 1, 5, 14, 24});
  CHECK(sumOf(std::vector<bool>(300, true), [](bool flag) { return flag; }) == 300);
  CHECK(sumOf(std::array{1e8F, 1.F, -1e8F}, std::identity()) == 1);
  CHECK(sumOf(fourVectors(particles.view().slice(0, 2)), std::identity()).mass() ==
        invariantMass(particles[0], particles[1]));
}

TEST_CASE("sorting is stable at any size, and puts NaN last") {
  auto particles = randomParticles(GENERATE(0, 1, 2, 16, 17, 33, 100, 3000));
  for (std::size_t row = 0; row < particles.size(); row += 11)
    particles[row].pt = notANumber;
  std::vector<Particle> expected(particles.begin(), particles.end());

  sortDescending(particles, ptOf);
  std::ranges::stable_sort(expected, {}, [](Particle p) { return std::isnan(p.pt) ? 1000 : -p.pt; });
  CHECK(std::ranges::equal(particles, expected, {}, numberOf, numberOf));

  sortAscending(particles.view(), ptOf);
  std::ranges::stable_sort(expected, {}, [](Particle p) { return std::isnan(p.pt) ? 1000 : p.pt; });
  CHECK(std::ranges::equal(particles, expected, {}, numberOf, numberOf));
}

TEST_CASE("in the checking mode, an index outside the rows is refused by what is made of them", "[.checking]") {
  auto const particles = randomParticles(GENERATE(1, 60));
  auto const last = static_cast<unsigned>(particles.size() - 1);
  auto const vectors = fourVectors(particles);
  CHECK(vectors[last].energy == fourVector(particles[last]).energy);
  CHECK_THROWS_AS(vectors[last + 1], cms::Exception);
  CHECK_THROWS_AS(vectors.sum(IndexPair{0, last + 1}), cms::Exception);
  CHECK_THROWS_AS(vectors.nearestInMass(triples(joined(particles, randomParticles(2))), 90), cms::Exception);
  CHECK_THROWS_AS(joined(particles, particles)[2 * particles.size()], cms::Exception);
}
