#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>

#include "HeterogeneousCore/HIPRuntime/test/Support.h"

namespace {
  using namespace hiptest;

  template <class Vector>
  Ints onHost(Vector const& vector) {
    Ints values(vector.size());
    thrust::copy(vector.begin(), vector.end(), values.begin());
    return values;
  }

  struct OneOnDevice {
    __host__ __device__ int operator()(int) const {
#ifdef __HIP_DEVICE_COMPILE__
      return 1;
#else
      return 0;
#endif
    }
  };
  struct Product {
    __host__ __device__ int operator()(thrust::tuple<int, int> const& pair) const {
      return thrust::get<0>(pair) * thrust::get<1>(pair);
    }
  };
  struct Add {
    __host__ __device__ int operator()(int a, int b) const { return a + b; }
  };

  __global__ void addOne(int* values) { ++values[blockIdx.x]; }

  __global__ void searchAlone(int* failedLine) {
    int const values[] = {1, 3, 5, 7};
    int const sought = static_cast<int>(threadIdx.x);
    EXPECT(thrust::lower_bound(thrust::seq, values, values + 4, sought) - values == sought / 2);
  }
}  // namespace

TEST_CASE("Thrust sorts, scans and reduces device vectors") {
  Ints const given{3, 1, 3, 2, 1, 3};
  thrust::device_vector<int> keys(given.begin(), given.end()), values(6), sums(6), unique(6);
  thrust::sequence(values.begin(), values.end());
  thrust::stable_sort_by_key(keys.begin(), keys.end(), values.begin());
  CHECK(onHost(values) == Ints{1, 4, 3, 0, 2, 5});
  thrust::exclusive_scan(values.begin(), values.end(), sums.begin(), 10);
  CHECK(onHost(sums) == Ints{10, 11, 15, 18, 18, 20});
  auto const pairs = thrust::make_zip_iterator(thrust::make_tuple(keys.begin(), values.begin()));
  CHECK(thrust::transform_reduce(pairs, pairs + 6, Product(), 0, Add()) == 32);
  sums.erase(thrust::reduce_by_key(keys.begin(), keys.end(), values.begin(), unique.begin(), sums.begin()).second,
             sums.end());
  CHECK(onHost(thrust::host_vector<int>(sums)) == Ints{5, 3, 7});
}

TEST_CASE("Thrust waits for the kernels before it") {
  constexpr int size = 20000;
  thrust::device_vector<int> values(size);
  int* const raw = thrust::raw_pointer_cast(values.data());
  addOne<<<size, 1>>>(raw);
  CHECK(thrust::reduce(values.begin(), values.end()) == size);
  addOne<<<size, 1>>>(raw);
  CHECK(int{values[size - 1]} == 2);
  addOne<<<size, 1>>>(raw);
  CHECK(onHost(values) == Ints(size, 3));

  hipStream_t stream = nullptr;
  REQUIRE_HIP(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
  addOne<<<size, 1, 0, stream>>>(raw);
  CHECK(thrust::reduce(thrust::hip::par.on(stream), raw, raw + size) == 4 * size);
  REQUIRE_HIP(hipStreamDestroy(stream));
}

TEST_CASE("Thrust runs a function's device branch on the device, and its host branch on the host") {
  thrust::counting_iterator<int> const numbers(0);
  CHECK(thrust::transform_reduce(thrust::device, numbers, numbers + 100, OneOnDevice(), 0, Add()) == 100);
  CHECK(thrust::transform_reduce(thrust::host, numbers, numbers + 100, OneOnDevice(), 0, Add()) == 0);
}

TEST_CASE("Thrust's sums of floats go on counting beyond 2^24") {
  thrust::device_vector<float> values(5000, 1);
  values[0] = 1 << 24;
  CHECK(thrust::reduce(values.begin(), values.end()) > (1 << 24) + 4900);
}

TEST_CASE("a kernel's thread can call Thrust") { CHECK(failedLineOf(searchAlone, 1, 8) == 0); }
