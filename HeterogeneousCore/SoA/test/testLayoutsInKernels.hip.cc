#include <hip/hip_runtime.h>
#include <Eigen/Core>
#include <catch2/catch_all.hpp>

#include "HeterogeneousCore/SoA/test/Layouts.h"

using namespace soatest;

namespace {
  using Jacobian = Eigen::Matrix<float, 2, 3>;
  // clang-format off
  GENERATE_SOA_LAYOUT(FitLayout,
                      SOA_EIGEN_COLUMN(Eigen::Vector2d, state),
                      SOA_COLUMN(int, hits),
                      SOA_EIGEN_COLUMN(Jacobian, jacobian))
  // clang-format on
  GENERATE_SOA_BLOCKS(WorkLayout, SOA_BLOCK(graph, GraphLayout), SOA_BLOCK(fits, FitLayout))
  using Work = WorkLayout<>;

  __global__ void fill(Work::View work) {
    int const row = static_cast<int>(threadIdx.x);
    auto points = work.graph().points();
    if (row == 0)
      points.scale() = 2;
    points[row] = {row + 1, 3 * (row + 1), Quality::Tight, Triple{1, 2, 3}};
    points[row].normalise();
    work.graph().links().target()[row] = row;
    Jacobian jacobian;
    jacobian << 0, 1, 2, 3, 4, static_cast<float>(row);
    work.fits()[row] = {2 * Eigen::Vector2d(row, 1), row, jacobian};
  }

  __global__ void copyFirstToLast(Work::ConstView from, FitLayout<>::View to) {
    to[to.metadata().size() - 1] = from.fits()[1];
    to.state(0) += from.graph().points().scale() * from.fits()[1].state();
  }
}  // namespace

TEST_CASE("kernels write columns, scalars, matrices and blocks where the host finds them") {
  std::array<int, 3> const sizes{20, 20, 21};
  std::size_t const bytes = Work::computeDataSize(sizes);
  std::byte* onDevice = nullptr;
  REQUIRE(hipMalloc(&onDevice, bytes) == hipSuccess);
  REQUIRE(hipMemset(onDevice, 0, bytes) == hipSuccess);
  Work::View work{Work(onDevice, sizes)};
  fill<<<1, 20>>>(work);
  copyFirstToLast<<<1, 1>>>(Work::ConstView(work), work.fits());
  std::vector<std::byte> onHost(bytes);
  REQUIRE(hipMemcpy(onHost.data(), onDevice, bytes, hipMemcpyDeviceToHost) == hipSuccess);
  REQUIRE(hipFree(onDevice) == hipSuccess);

  Work::ConstView const result{Work(onHost.data(), sizes)};
  CHECK(result.graph().targetX(19) == 0.25F);
  CHECK(result.graph().points()[7].layers() == Triple{1, 2, 3});
  auto& fits = result.fits();
  CHECK((fits[19].state() == Eigen::Vector2d(38, 2) && fits.state(0) == Eigen::Vector2d(4, 6)));
  CHECK((fits[20].hits() == 1 && fits[20].jacobian() == fits[1].jacobian() && fits[20].jacobian()(0, 2) == 2));

  // Each coefficient is a padded column, in the matrix's own order.
  CHECK(FitLayout<>::computeDataSize(21) == 2 * 256 + 128 + 6 * 128);
  CHECK(fits.jacobian().data() == fits.metadata().addressOf_jacobian());
  CHECK((fits.jacobian()[1 * 32 + 7] == 3 && fits.jacobian()[5 * 32 + 7] == 7));
  static_assert(std::is_same_v<decltype(fits.state(0)), Eigen::Map<Eigen::Vector2d const, 0, Eigen::InnerStride<>>>);
}
