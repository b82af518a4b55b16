#define CATCH_CONFIG_MAIN
#include "HeterogeneousCore/Analysis/interface/Analysis.h"
#include "HeterogeneousCore/Analysis/test/Particles.h"
#include "HeterogeneousCore/HIPRuntime/test/Support.h"

using namespace septum::analysis;

namespace analysistest {
  struct Results {
    double values[12];
    double masses = 0;
  };

  /// Uses everything once. It takes a table on the host, and a view in the kernel.
  template <class Particles>
  __host__ __device__ Results analyse(Particles&& particles, int* sums) {
    auto const pt = [](auto particle) { return particle.pt; };
    auto const number = [](auto particle) { return particle.number; };
    sortAscending(particles, [](auto particle) { return particle.eta; });
    sortDescending(particles, pt);
    auto const vectors = fourVectors(particles);
    auto const heaviest = maxBy(triples(particles), [&](IndexTriple triple) { return vectors.sum(triple).mass(); });
    auto const distance = [&](IndexPair pair) { return deltaR(particles[pair.first], vectors[pair.second]); };
    auto const closest = minBy(pairs(particles), distance);
    auto const twice = joined(particles, particles);
    auto const others = where(indices(particles), [&](unsigned row) { return !heaviest->has(row); });
    auto const total = sumOf(vectors, [](FourVector vector) { return vector; });
    exclusiveScan(particles, number, sums);
    int const before = sums[particles.size() / 2];
    inclusiveScan(particles, number, sums);
    return {
        {heaviest.key, closest.key, static_cast<double>(before), static_cast<double>(sums[1]),
         static_cast<double>(countIf(crossPairs(particles, particles), [&](IndexPair p) { return distance(p) < 1; })),
         static_cast<double>(anyOf(twice, [](Particle particle) { return particle.pt > 38; })), sumOf(twice, pt),
         transverseMass(particles[*maxBy(others, [&](unsigned row) { return particles[row].mass; })], total),
         total.rapidity(), deltaPhi(particles[0], particles[1]), invariantMass(particles[2], total),
         static_cast<double>(particles.begin()->number)}};
  }

  __global__ void analyseOnDevice(Particle const* rows,
                                  septum::TableView<Particle> particles,
                                  int* sums,
                                  Results* results) {
    for (std::size_t row = 0; row != particles.size(); ++row)
      particles[row] = rows[row];
    // Written in the kernel, which to nvcc makes it another kind of lambda.
    auto const mass = [](auto particle) { return particle.mass; };
    *results = analyse(particles, sums);
    results->masses = sumOf(particles, mass) + minBy(particles, mass).key;
  }
}  // namespace analysistest

TEST_CASE("the same calls give the same results on the host and in a kernel") {
  using namespace analysistest;
  using hiptest::Buffer;
  int const size = GENERATE(4, 20, 70);
  auto particles = randomParticles(size);
  Buffer<Particle> const rows(std::vector<Particle>(particles.begin(), particles.end()));
  Buffer<float> const pt(size), eta(size), phi(size), mass(size);
  Buffer<int> const numbers(size), sums(size);
  Buffer<Results> const results(1);
  analyseOnDevice<<<1, 1>>>(rows, {{pt, eta, phi, mass, numbers}, particles.size()}, sums, results);
  Results const found = results.read()[0], expected = analyse(particles, std::vector<int>(size).data());
  auto const massOf = [](auto particle) { return particle.mass; };
  CHECK(found.masses == sumOf(particles, massOf) + minBy(particles, massOf).key);
  for (std::size_t index = 0; index != std::size(found.values); ++index) {
    CAPTURE(size, index);
    CHECK_THAT(found.values[index], Catch::Matchers::WithinRel(expected.values[index], 1e-4));
  }
}
