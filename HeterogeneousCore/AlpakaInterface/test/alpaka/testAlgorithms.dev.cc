#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>

#include "HeterogeneousCore/AlpakaInterface/interface/HistoContainer.h"
#include "HeterogeneousCore/AlpakaInterface/interface/SimpleVector.h"
#include "HeterogeneousCore/AlpakaInterface/interface/VecArray.h"
#include "HeterogeneousCore/AlpakaInterface/interface/radixSort.h"
#include "HeterogeneousCore/AlpakaInterface/test/alpaka/Support.h"
#include "HeterogeneousCore/AlpakaMath/interface/deltaPhi.h"
#include "HeterogeneousCore/TrivialSerialisation/interface/SerialiserFactory.h"

DEFINE_TRIVIAL_SERIALISER_PLUGIN(AtomicPairCounter);
static_assert(std::is_trivial_v<SimpleVector<int>> && std::is_trivial_v<VecArray<int, 4>>);
static_assert(OneToManyAssocSequential<int, -1, 8>::ctNOnes() == kDynamicSize);

namespace {
  /// From `lowest` on, below `lowest + range`.
  template <class T>
  std::vector<T> scattered(std::size_t size, int lowest, unsigned range) {
    std::vector<T> values(size);
    std::uint64_t state = 20;
    for (T& value : values) {
      state = state * 6364136223846793005 + 1;
      value = static_cast<T>(lowest + static_cast<int>((state >> 33) % range));
    }
    return values;
  }

  std::vector<int> summed(std::vector<int> values) {
    std::partial_sum(values.begin(), values.end(), values.begin());
    return values;
  }

  struct ScanInBlock {
    ALPAKA_FN_ACC void operator()(Acc1D const& acc, int* values, int size) const {
      blockPrefixScan(acc, values, size, alpaka::declareSharedVar<int[cms::alpakatools::warpSize], __COUNTER__>(acc));
    }
  };

  struct Append {
    ALPAKA_FN_ACC void operator()(Acc1D const& acc, int* failedLine, int* storage) const {
      auto& vector = alpaka::declareSharedVar<SimpleVector<int>, __COUNTER__>(acc);
      auto& array = alpaka::declareSharedVar<VecArray<Idx, 100>, __COUNTER__>(acc);
      if (once_per_block(acc)) {
        make_SimpleVector(&vector, 50, storage);
        array.reset();
      }
      alpaka::syncBlockThreads(acc);
      for (Idx const i : uniform_elements(acc, 64)) {
        int const place = vector.emplace_back(acc, 7);
        EXPECT(place == -1 || vector[place] == 7);
        EXPECT(array[array.push_back(acc, i)] == i);
      }
      alpaka::syncBlockThreads(acc);
      if (!once_per_block(acc))
        return;
      EXPECT(vector.full() && vector.size() == 50 && vector.push_back_unsafe(1) == -1);
      EXPECT(vector.shrink(acc, 51) == -1 && vector.shrink(acc, 10) == 40);
      EXPECT(vector.extend(acc, 11) == -1 && vector.extend(acc, 9) == 40);
      EXPECT(vector.emplace_back_unsafe(3) == 49 && vector.back() == 3);
      Idx sum = 0;
      for (Idx const i : array)
        sum += i;
      EXPECT(sum == 63 * 32 && array.push_back_unsafe(5) == 64 && array.pop_back() == 5 && array.size() == 64);
    }
  };

  struct ExtendUnevenly {
    ALPAKA_FN_ACC void operator()(Acc1D const& acc, SimpleVector<int>* vector) const {
      for (Idx const i : uniform_elements(acc)) {
        int const count = static_cast<int>(1 + i % 7), first = vector->extend(acc, count);
        for (int place = first; first >= 0 && place < first + count; ++place)
          alpaka::atomicAdd(acc, &(*vector)[place], 1);
      }
    }
  };

  struct CountInBlock {
    using Counts = OneToManyAssocRandomAccess<Idx, 4, 100>;

    ALPAKA_FN_ACC void operator()(Acc1D const& acc, int* failedLine, Counts* total) const {
      auto& own = alpaka::declareSharedVar<Counts::CountersOnly, __COUNTER__>(acc);
      if (once_per_block(acc))
        own.zero();
      alpaka::syncBlockThreads(acc);
      for (Idx const i : independent_group_elements(acc, 100))
        own.count(acc, i % 3);
      alpaka::syncBlockThreads(acc);
      if (once_per_block(acc))
        total->add(acc, own);
      alpaka::syncBlockThreads(acc);
      total->finalize(acc, alpaka::declareSharedVar<Idx[cms::alpakatools::warpSize], __COUNTER__>(acc));
      EXPECT(total->off[0] == 34 && total->off[1] == 67 && total->size() == total->capacity());
    }
  };

  using Lists = OneToManyAssocRandomAccess<Idx, kDynamicSize, kDynamicSize>;

  struct ListByKey {
    ALPAKA_FN_ACC void operator()(Acc1D const& acc, Lists* lists, Idx const* keys, Idx size, bool fills) const {
      for (Idx const i : uniform_elements(acc, size))
        if (fills)
          lists->fill(acc, keys[i], i);
        else
          lists->count(acc, keys[i]);
    }
  };

  using Triples = OneToManyAssocSequential<Idx, 11, 100>;

  struct AddTriples {
    ALPAKA_FN_ACC void operator()(
        Acc1D const& acc, int* failedLine, Triples* triples, AtomicPairCounter* counter, Idx count) const {
      for (Idx const i : uniform_elements(acc, count)) {
        Idx const values[] = {i, i + 1, i + 2};
        Idx const key = triples->bulkFill(acc, *counter, values, 3);
        EXPECT(key == kOverflow ? count > 10 : *triples->begin(key) == i);
      }
    }
  };

  using Histos = HistoContainer<std::int16_t, 16, 500, 8, std::uint16_t, 2>;
  static_assert(Histos::nbits() == 4 && Histos::totbins() == 33 && Histos::bin(0x1a7) == 10 && Histos::bin(-1) == 15);

  struct Itself {
    ALPAKA_FN_ACC std::int16_t operator()(std::int16_t value) const { return value; }
  };

  struct Neighbours {
    ALPAKA_FN_ACC void operator()(Acc1D const& acc, int* failedLine, Histos const* histos) const {
      Idx near = 0, inWindow = 0;
      forEachInBins(acc, *histos, 0x12, 2, [&near](Idx) { ++near; });
      forEachInWindow(*histos, 0x00, 0x3f, [&inWindow](Idx) { ++inWindow; });
      EXPECT(near == inWindow && near == histos->off[4] && near > 0);
    }
  };

  template <class T, int BYTES>
  struct Sort {
    ALPAKA_FN_ACC void operator()(
        Acc1D const& acc, T const* keys, std::uint16_t* order, Idx const* offsets, std::uint16_t* work) const {
      radixSortMulti<Acc1D, T, BYTES>(acc, keys, order, offsets, work);
    }
  };

  template <int BYTES, class T>
  bool sortsStably(Queue& queue, std::vector<T> const& keys) {
    std::vector<Idx> const offsets = {0, 1, 38, static_cast<Idx>(keys.size())};
    auto order = zeros<std::uint16_t>(queue, keys.size()), work = zeros<std::uint16_t>(queue, keys.size());
    auto const keysThere = upload(queue, keys);
    auto const offsetsThere = upload(queue, offsets);
    alpaka::exec<Acc1D>(queue, make_workdiv<Acc1D>(3, 256), Sort<T, BYTES>{}, keysThere.data(), order.data(),
                        offsetsThere.data(), work.data());
    auto const found = download(queue, order);
    for (int part = 0; part < 3; ++part)
      for (Idx first = offsets[part], i = first; i < offsets[part + 1]; ++i) {
        auto const place = [&](Idx at) { return std::pair(keys.at(first + found[at]), found[at]); };
        if (first + found[i] >= offsets[part + 1] || (i > first && !(place(i - 1) < place(i))))
          return false;
      }
    return true;
  }

  struct Angles {
    ALPAKA_FN_ACC void operator()(Acc1D const& acc, int* failedLine) const {
      EXPECT(std::fabs(deltaPhi(acc, 3.F, -3.F) + 0.283185F) < 1e-5F);
      EXPECT(std::fabs(deltaPhi(acc, 1., 0., 0., 2.) - phi(acc, 0., 1.)) < 1e-12 && phi(acc, 0., 1.) > 1.57);
    }
  };
}  // namespace

TEST_CASE("a block, a grid and a queue of kernels each give the inclusive sums") {
  Queue queue = newQueue();
  for (int const size : {1, 64, 65, 2500}) {
    auto const values = scattered<int>(size, -5, 20);
    auto in = upload(queue, values);
    auto out = zeros<int>(queue, size), counter = zeros<int>(queue, 1);
    int const blocks = divide_up_by(size, 64);
    checkSharedMemoryPrefixScan<Acc1D>(size, blocks, alpaka::getDev(queue));
    alpaka::exec<Acc1D>(queue, make_workdiv<Acc1D>(blocks, 64), multiBlockPrefixScan<int>{}, in.data(), out.data(),
                        size, blocks, counter.data(), alpaka::getPreferredWarpSize(alpaka::getDev(queue)));
    CHECK(download(queue, out) == summed(values));
    iterativePrefixScan<Acc1D>(out.data(), out.data(), size, queue);
    CHECK(download(queue, out) == summed(summed(values)));
    alpaka::exec<Acc1D>(queue, make_workdiv<Acc1D>(1, 128), ScanInBlock{}, in.data(), size);
    CHECK(download(queue, in) == summed(values));
  }
  CHECK(makePrefixScanLevelPlan(1024 * 1024 + 1).levelBlocks == std::vector<Idx>{1025, 2, 1});
  if (!isSerial)
    CHECK_THROWS_AS(checkSharedMemoryPrefixScan<Acc1D>(1 << 30, 1 << 20, alpaka::getDev(queue)), cms::Exception);
}

TEST_CASE("a scan may have more blocks than a warp's size squared") {
  Queue queue = newQueue();
  int const width = 32, blocks = 1100, size = width * blocks - 5;
  auto const values = scattered<int>(size, -5, 20);
  auto inOut = upload(queue, values), counter = zeros<int>(queue, 1);
  alpaka::exec<Acc1D>(queue, make_workdiv<Acc1D>(blocks, width), multiBlockPrefixScan<int>{}, inOut.data(),
                      inOut.data(), size, blocks, counter.data(), width);
  CHECK((download(queue, inOut) == summed(values)));
}

TEST_CASE("threads that extend a vector by unequal steps get elements of their own") {
  Queue queue = newQueue();
  constexpr int capacity = 1000;
  auto storage = zeros<int>(queue, capacity);
  auto vector = upload(queue, std::vector{make_SimpleVector(capacity, storage.data())});
  alpaka::exec<Acc1D>(queue, make_workdiv<Acc1D>(16, 64), ExtendUnevenly{}, vector.data());
  int const size = download(queue, vector)[0].size();
  REQUIRE((size > capacity - 7 && size <= capacity));
  std::vector<int> expected(capacity);
  std::fill_n(expected.begin(), size, 1);
  CHECK(download(queue, storage) == expected);
}

TEST_CASE("a block counts in shared memory, adds that to an association and finalizes it") {
  Queue queue = newQueue();
  auto total = make_device_buffer<CountInBlock::Counts>(queue);
  CountInBlock::Counts::launchZero<Acc1D>({total.data(), nullptr, nullptr, -1, -1}, queue);
  CHECK(failedLineOf(queue, make_workdiv<Acc1D>(1, 64), CountInBlock{}, total.data()) == 0);
}

TEST_CASE("threads append to vectors until these are full") {
  Queue queue = newQueue();
  auto storage = zeros<int>(queue, 50);
  CHECK(failedLineOf(queue, make_workdiv<Acc1D>(1, 64), Append{}, storage.data()) == 0);
}

TEST_CASE("an association lists each value under its key") {
  Queue queue = newQueue();
  constexpr Idx size = 700;
  for (Idx const keyCount : {9, 2100}) {
    auto const keys = scattered<Idx>(size, 0, keyCount);
    auto const keysThere = upload(queue, keys);
    auto lists = make_device_buffer<Lists>(queue);
    auto offsets = upload(queue, std::vector<Idx>(keyCount + 1, 77));
    auto content = make_device_buffer<Idx[]>(queue, size);
    Lists::View const view{lists.data(), offsets.data(), content.data(), keyCount + 1, size};
    Lists::launchZero<Acc1D>(view, queue);
    alpaka::exec<Acc1D>(queue, make_workdiv<Acc1D>(4, 64), ListByKey{}, lists.data(), keysThere.data(), size, false);
    Lists::launchFinalize<Acc1D>(view, queue);
    alpaka::exec<Acc1D>(queue, make_workdiv<Acc1D>(4, 64), ListByKey{}, lists.data(), keysThere.data(), size, true);

    auto const starts = download(queue, offsets), values = download(queue, content);
    std::vector<Idx> found(size, keyCount);
    for (Idx key = 0; key < keyCount; ++key)
      for (Idx i = starts[key]; i < starts[key + 1]; ++i)
        found.at(values.at(i)) = key;
    CHECK(found == keys);
  }
}

TEST_CASE("whole lists get keys until there are no more") {
  Queue queue = newQueue();
  for (Idx const count : {6, 10, 25}) {
    auto triples = zeros<Triples>(queue, 1);
    auto counter = zeros<AtomicPairCounter>(queue, 1);
    CHECK(failedLineOf(queue, make_workdiv<Acc1D>(2, 8), AddTriples{}, triples.data(), counter.data(), count) == 0);
    alpaka::exec<Acc1D>(queue, make_workdiv<Acc1D>(2, 2), Triples::finalizeBulk{}, counter.data(), triples.data());
    auto const [lists, values] = download(queue, counter)[0].get();
    CHECK((lists == count && values == 3 * count));
    Triples const result = download(queue, triples)[0];
    for (Idx key = 0; key < result.nOnes(); ++key)
      CHECK(result.size(key) == (key < count ? 3 : 0));
  }
}

TEST_CASE("histograms hold the indices of their own values, by bin") {
  Queue queue = newQueue();
  auto const values = scattered<std::int16_t>(500, -300, 600);
  auto const valuesThere = upload(queue, values);
  auto const offsets = upload(queue, std::vector<Idx>{0, 200, 500});
  auto histos = zeros<Histos>(queue, 1);
  for (bool const byFunction : {false, true}) {
    if (byFunction)
      fillManyFromVector<Acc1D>(histos.data(), 2, valuesThere.data(), Itself{}, offsets.data(), 500, 64, queue);
    else
      fillManyFromVector<Acc1D>(histos.data(), 2, std::span(valuesThere.data(), 500), offsets.data(), 500, 64, queue);
    Histos const result = download(queue, histos)[0];
    std::vector<Idx> found(500, 99), expected;
    for (Idx key = 0; key < result.nOnes(); ++key)
      std::for_each(result.begin(key), result.end(key), [&](Idx i) { found.at(i) = key; });
    for (Idx i = 0; i < 500; ++i)
      expected.push_back((i < 200 ? 0 : 16) + (values[i] & 0xff) / 16);
    CHECK(found == expected);
  }
  CHECK(failedLineOf(queue, make_workdiv<Acc1D>(1, 1), Neighbours{}, histos.data()) == 0);
}

TEST_CASE("blocks sort indices by signed, unsigned and floating-point keys") {
  Queue queue = newQueue();
  CHECK(sortsStably<2>(queue, scattered<std::int16_t>(700, -400, 800)));
  CHECK(sortsStably<1>(queue, scattered<std::uint8_t>(700, 0, 256)));
  CHECK(sortsStably<3>(queue, scattered<float>(400, -3000, 6000)));
}

TEST_CASE("differences of angles are within pi") {
  Queue queue = newQueue();
  CHECK(failedLineOf(queue, make_workdiv<Acc1D>(1, 1), Angles{}) == 0);
}
