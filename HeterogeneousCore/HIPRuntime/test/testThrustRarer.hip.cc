#include <thrust/sort.h>

// Before any other header can declare them.
static_assert(sizeof(thrust::device) > 0 && sizeof(thrust::host) > 0);

#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/gather.h>
#include <thrust/generate.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/logical.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/set_operations.h>
#include <thrust/shuffle.h>
#include <thrust/tabulate.h>
#include <thrust/transform.h>
#include <thrust/transform_scan.h>
#include <thrust/unique.h>
#include <thrust/universal_vector.h>

#include <new>

#include "HeterogeneousCore/HIPRuntime/test/Support.h"

namespace {
  using namespace hiptest;
  using Vector = thrust::device_vector<int>;

  Ints upTo(Vector const& vector, Vector::const_iterator end) {
    Ints values(end - vector.begin());
    thrust::copy(vector.begin(), end, values.begin());
    return values;
  }
  Ints all(Vector const& vector) { return upTo(vector, vector.end()); }

  auto const isOdd = [](int value) { return value % 2 != 0; };
}  // namespace

TEST_CASE("Thrust searches and compares") {
  Vector const v{3, 1, 4, 1, 5};
  CHECK(thrust::count(v.begin(), v.end(), 1) == 2);
  CHECK(thrust::find(v.begin(), v.end(), 4) - v.begin() == 2);
  CHECK(thrust::minmax_element(v.begin(), v.end()).second - v.begin() == 4);
  CHECK(!thrust::all_of(v.begin(), v.end(), isOdd));
  CHECK(!thrust::is_sorted(v.begin(), v.end()));
  CHECK(thrust::inner_product(v.begin(), v.end(), v.begin(), 0) == 52);
  CHECK((v == thrust::host_vector<int>(v)));
  Vector const sorted{1, 3, 5};
  Vector places(5);
  thrust::upper_bound(sorted.begin(), sorted.end(), v.begin(), v.end(), places.begin());
  CHECK(all(places) == Ints{2, 1, 2, 1, 3});
}

TEST_CASE("Thrust transforms and moves") {
  Vector v{3, 1, 4, 1, 5}, map(5), out(5);
  thrust::tabulate(map.begin(), map.end(), [](auto i) { return 4 - static_cast<int>(i); });
  thrust::gather(map.begin(), map.end(), v.begin(), out.begin());
  CHECK(all(out) == Ints{5, 1, 4, 1, 3});
  thrust::scatter(v.begin(), v.end(), map.begin(), out.begin());
  thrust::reverse(out.begin(), out.end());
  thrust::replace(out.begin(), out.end(), 1, 0);
  thrust::transform(out.begin(), out.end(), v.begin(), out.begin(),
                    thrust::placeholders::_1 + thrust::placeholders::_2);
  CHECK(all(out) == Ints{6, 1, 8, 1, 10});
  thrust::adjacent_difference(v.begin(), v.end(), out.begin());
  thrust::inclusive_scan(out.begin(), out.end(), out.begin());
  CHECK(all(out) == all(v));
  thrust::transform_exclusive_scan(v.begin(), v.end(), out.begin(), isOdd, 0, std::plus<>());
  CHECK(all(out) == Ints{0, 1, 2, 2, 3});
  thrust::inclusive_scan_by_key(out.begin(), out.end(), v.begin(), map.begin());
  CHECK(all(map) == Ints{3, 1, 4, 5, 5});
  thrust::exclusive_scan_by_key(out.begin(), out.end(), v.begin(), out.begin(), 1);
  CHECK(all(out) == Ints{1, 1, 1, 5, 1});
  thrust::for_each(v.begin(), v.end(), [](int& value) { value *= 2; });
  v.insert(v.begin(), 2, 7);
  swap(v[0], v[6]);
  CHECK(all(v) == Ints{10, 7, 6, 2, 8, 2, 7});
}

TEST_CASE("Thrust selects, merges and shuffles") {
  Vector v{3, 1, 4, 1, 5}, out(8);
  CHECK(upTo(out, thrust::copy_if(v.begin(), v.end(), out.begin(), isOdd)) == Ints{3, 1, 1, 5});
  CHECK(upTo(v, thrust::stable_partition(v.begin(), v.end(), isOdd)) == Ints{3, 1, 1, 5});
  thrust::shuffle(v.begin(), v.end(), thrust::default_random_engine(1));
  thrust::sort(v.begin(), v.end());
  Vector const other{1, 2, 5};
  CHECK(upTo(out, thrust::set_intersection(v.begin(), v.end(), other.begin(), other.end(), out.begin())) == Ints{1, 5});
  thrust::merge(v.begin(), v.end(), other.begin(), other.end(), out.begin());
  out.erase(thrust::unique(out.begin(), out.end()), out.end());
  CHECK(upTo(out, thrust::remove_if(out.begin(), out.end(), isOdd)) == Ints{2, 4});
}

TEST_CASE("Thrust's scans and sums by key go on counting beyond 2^24") {
  thrust::device_vector<float> values(5000, 1), sum(1);
  values[0] = 1 << 24;
  thrust::constant_iterator<int> const key(0);
  thrust::reduce_by_key(key, key + 5000, values.begin(), thrust::make_discard_iterator(), sum.begin());
  CHECK(float{sum[0]} > (1 << 24) + 4900);
  thrust::inclusive_scan_by_key(key, key + 5000, values.begin(), values.begin());
  CHECK(float{values.back()} > (1 << 24) + 3900);
}

TEST_CASE("Thrust's memory is HIP's") {
  auto const typeOf = [](auto pointer) {
    hipPointerAttribute_t attributes{};
    REQUIRE_HIP(hipPointerGetAttributes(&attributes, thrust::raw_pointer_cast(pointer)));
    return attributes.type;
  };
  Vector const vector(3);
  CHECK(typeOf(vector.data()) == hipMemoryTypeDevice);
  thrust::device_ptr<int> const memory = thrust::device_malloc<int>(3);
  CHECK(typeOf(memory) == hipMemoryTypeDevice);
  thrust::device_free(memory);
  thrust::universal_vector<int> shared(3, 2);
  thrust::fill(thrust::device, shared.begin(), shared.end(), 4);
  CHECK(typeOf(shared.data()) == hipMemoryTypeManaged);
  CHECK(shared[2] == 4);
  CHECK_THROWS_AS(Vector(size_t{1} << 50), std::bad_alloc);
}
