#include <Eigen/Core>
#include <Eigen/Geometry>
#include <Eigen/LU>

#include "HeterogeneousCore/HIPRuntime/test/Support.h"

#ifndef __HIPCC__
#error "Eigen's headers must leave this macro as it was"
#endif

namespace {
  using namespace hiptest;

  __host__ __device__ Eigen::Matrix3d matrixOf(int number) {
    return Eigen::Matrix3d::Identity() * (number + 4.) + Eigen::Vector3d(1, 2, 3) * Eigen::RowVector3d(1, 0, -1);
  }

  /// The right-hand sides lie as a structure of arrays, as in a track fit.
  __global__ void solve(double* sides, Eigen::Vector3d axis, double* volumes, int size) {
    int const i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    if (i < size) {
      Eigen::Map<Eigen::Vector3d, 0, Eigen::InnerStride<>> side(sides + i, Eigen::InnerStride<>(size));
      Eigen::Vector3d const solution = matrixOf(i).inverse() * side;
      side = solution;
      volumes[i] = matrixOf(i).determinant() * axis.cross(Eigen::Vector3d(0, 1, 0)).norm();
    }
  }

  __global__ void sumProducts(Eigen::Matrix4f const* matrices, float* trace) {
    __shared__ float partial[64];
    Eigen::Matrix4f const square = matrices[threadIdx.x] * matrices[threadIdx.x].transpose();
    __syncthreads();  // vector registers and an aligned stack must survive it
    partial[threadIdx.x] = square.trace();
    __syncthreads();
    if (threadIdx.x == 0) {
      *trace = Eigen::Map<Eigen::Matrix<float, 64, 1>>(partial).sum();
    }
  }
}  // namespace

TEST_CASE("kernels solve small systems with Eigen") {
  constexpr int size = 100;
  std::vector<double> sides(size_t{3} * size);
  for (int i = 0; i < size; ++i) {
    Eigen::Vector3d const side = matrixOf(i) * Eigen::Vector3d(i, 1, -2);
    for (int row = 0; row < 3; ++row) {
      sides[row * size + i] = side[row];
    }
  }
  Buffer<double> const data(sides), volumes(size);
  solve<<<2, 64>>>(data, Eigen::Vector3d(2, 0, 0), volumes, size);
  auto const solutions = data.read(), found = volumes.read();
  for (int i = 0; i < size; ++i) {
    Eigen::Vector3d const solution(solutions[i], solutions[size + i], solutions[2 * size + i]);
    REQUIRE(solution.isApprox(Eigen::Vector3d(i, 1, -2), 1e-12));
    REQUIRE(std::abs(found[i] / (2. * (i + 4) * (i + 4) * (i + 2)) - 1) < 1e-12);
  }
}

TEST_CASE("Eigen's aligned matrices pass from host to device, and across barriers") {
  Buffer<Eigen::Matrix4f> const matrices(std::vector<Eigen::Matrix4f>(64, Eigen::Matrix4f::Constant(2)));
  Buffer<float> const trace(1);
  sumProducts<<<1, 64>>>(matrices, trace);
  CHECK(trace.read()[0] == 64 * 4 * 16);
}
