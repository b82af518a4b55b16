#define CATCH_CONFIG_MAIN
#include <catch2/catch_all.hpp>

#include <cmath>
#include <map>
#include <stdexcept>

#include "HeterogeneousCore/ROCmUtilities/interface/Stream.h"
#include "HeterogeneousCore/ROCmUtilities/interface/requireDevices.h"
#include "HeterogeneousTest/ROCmSparse/interface/SparseOpaque.h"
#include "HeterogeneousTest/ROCmSparse/src/Copies.h"
#include "HeterogeneousTest/ROCmSparse/src/Trial.h"

using namespace septum::sparse;
using namespace septum::sparse::impl;
using wrapper::Algorithm;
using Ints = std::vector<int>;
using Floats = std::vector<float>;

namespace {

  void requireDevice() { [[maybe_unused]] static bool const once = (cms::rocmtest::requireDevices(), true); }

  std::map<std::string, Pattern> patterns() {
    Ints sparseRows(5000), risingRows;
    sparseRows[1] = sparseRows[4500] = 40;
    for (int length = 0; length < 70; ++length) {
      risingRows.push_back(length);
    }
    return {{"0 x 0", withRowLengths({}, 0)},
            {"0 x 5", withRowLengths({}, 5)},
            {"3 x 0", withRowLengths({0, 0, 0}, 0)},
            {"no entries", withRowLengths({0, 0, 0}, 7)},
            {"1 x 1", withRowLengths({1}, 1)},
            {"wide", powerLaw(3, 900, 700, 0)},
            {"tall", powerLaw(257, 3, 500, 0)},
            {"repeated columns", withRowLengths({9, 50}, 4)},
            {"Laplacian", laplacian(30)},
            {"rows of every short length", withRowLengths(risingRows, 100)},
            {"thousands of empty rows", withRowLengths(sparseRows, 50)},
            {"one huge row among tiny ones", withRowLengths({1, 0, 9000, 2, 0}, 20000)},
            {"power law", powerLaw(100, 3000, 6000, 1)}};
  }

  template <class T, class Check>
  void onEveryMatrixAndLayer(Check check) {
    requireDevice();
    std::map<std::string, Layer<T>> const layers = {{"by rows", Layer<T>::ofWrappers(Algorithm::rows)},
                                                    {"by blocks", Layer<T>::ofWrappers(Algorithm::blocks)},
                                                    {"opaque", Layer<T>::ofOpaque()}};
    for (auto const& matrix : patterns()) {
      for (auto const& layer : layers) {
        CAPTURE(matrix.first, layer.first);
        CHECK_NOTHROW(check(Trials<T>{layer.second, matrix.second}));
      }
    }
  }

  auto const checkCsrmv = [](auto const& trials) { trials.csrmv(1.3, -0.7).run(), trials.csrmv(-2, 0).run(); };
  auto const checkEllmv = [](auto const& trials) { trials.ellmv(1.3, -0.7).run(), trials.ellmv(-2, 0, 3).run(); };
  auto const checkCsrsort = [](auto const& trials) { trials.csrsort().run(); };

  template <class Function>
  void checkRefused(std::string const& reason, Function function) {
    std::string message = "nothing was thrown";
    try {
      function();
    } catch (std::invalid_argument const& error) {
      message = error.what();
    }
    CAPTURE(message, reason);
    CHECK(message.find(reason) != std::string::npos);
  }

  // 1 0 2
  // 0 3 0, with the first row's entries in falling order.
  struct Small {
    Small() { requireDevice(); }
    MutableCsr<float> csr() { return {2, 3, 3, offsets.data(), indices.data(), values.data()}; }

    Ints offsets = {0, 2, 3}, indices = {2, 0, 1};
    Floats values = {2, 1, 3}, x = {1, 10, 100}, y = {5, 7};
  };

}  // namespace

TEST_CASE("csrmv in float agrees with the host") { onEveryMatrixAndLayer<float>(checkCsrmv); }
TEST_CASE("csrmv in double agrees with the host") { onEveryMatrixAndLayer<double>(checkCsrmv); }
TEST_CASE("ellmv in float agrees with the host") { onEveryMatrixAndLayer<float>(checkEllmv); }
TEST_CASE("ellmv in double agrees with the host") { onEveryMatrixAndLayer<double>(checkEllmv); }
TEST_CASE("csrsort in float agrees with the host") { onEveryMatrixAndLayer<float>(checkCsrsort); }
TEST_CASE("csrsort in double agrees with the host") { onEveryMatrixAndLayer<double>(checkCsrsort); }
TEST_CASE("coo2csr agrees with the host") {
  onEveryMatrixAndLayer<float>([](auto const& trials) { trials.coo2csr().run(); });
}

TEST_CASE("csrmv is right wherever a tile ends") {
  requireDevice();
  auto const blocks = Layer<float>::ofWrappers(Algorithm::blocks);
  // A tile has 736 rows plus entries, and grows by up to 32 to keep a row whole.
  for (int const length : {701, 702, 703, 704, 734, 735, 736, 737, 768, 769, 1471, 1472, 30000}) {
    CAPTURE(length);
    CHECK_NOTHROW(Trials<float>{blocks, withRowLengths({length, 32, 740, 33}, 5000)}.csrmv(3, 1).run());
    CHECK_NOTHROW(Trials<float>{blocks, withRowLengths({length}, 5000)}.csrmv(3, 0).run());
  }
}

TEST_CASE("the comparison with the host notices one lost entry") {
  requireDevice();
  auto faulty = Layer<float>::ofOpaque();
  faulty.csrmv = [](float alpha, Csr<float> const& a, float const* x, float beta, float* y) {
    Ints const offsets = {0, a.entries - 1};
    opaque::csrmv(alpha, Csr<float>{1, a.columns, a.entries - 1, offsets.data(), a.indices, a.values}, x, beta, y);
  };
  CHECK_THROWS(Trials<float>{faulty, withRowLengths({100000}, 100000)}.csrmv(1, 0).run());
}

TEST_CASE_METHOD(Small, "csrmv runs on a stream with or without an analysis") {
  auto const deviceOffsets = deviceCopy(offsets.data(), 3), deviceIndices = deviceCopy(indices.data(), 3);
  auto const deviceValues = deviceCopy(values.data(), 3), deviceX = deviceCopy(x.data(), 3);
  auto deviceY = deviceCopy(y.data(), 2);
  Csr<float> a{2, 3, 3, deviceOffsets.data(), deviceIndices.data(), deviceValues.data()};
  septum::Stream const stream;
  wrapper::Analysis analysis(a, Algorithm::blocks, stream);
  wrapper::csrmv(1, a, deviceX.data(), 2, deviceY.data(), nullptr, stream);
  wrapper::csrmv(2, a, deviceX.data(), -1, deviceY.data(), &analysis, stream);
  hipCheck(hipStreamSynchronize(stream));
  copyToHost(deviceY, y.data());
  CHECK(y == Floats{191, 16});

  a.entries = 2;
  checkRefused("of another matrix", [&] { wrapper::csrmv(1, a, deviceX.data(), 0, deviceY.data(), &analysis); });
  checkRefused("offsets do not rise from 0 to entries, which is 2", [&] { wrapper::Analysis{a}; });
}

TEST_CASE_METHOD(Small, "csrmv refuses bad arguments") {
  auto const check = [&](std::string const& reason, auto spoil) {
    auto a = csr().readOnly();
    float *in = x.data(), *out = y.data();
    spoil(a, in, out);
    checkRefused("wrapper::csrmv: " + reason, [&] { wrapper::csrmv(1, a, in, 0, out); });
    checkRefused("opaque::csrmv: " + reason, [&] { opaque::csrmv(1, a, in, 0, out); });
  };
  check("rows is -1", [](auto& a, auto...) { a.rows = -1; });
  check("columns is -3", [](auto& a, auto...) { a.columns = -3; });
  check("entries is -2", [](auto& a, auto...) { a.entries = -2; });
  check("entries is 3, but there are no columns", [](auto& a, auto...) { a.columns = 0; });
  check("offsets is null", [](auto& a, auto...) { a.offsets = nullptr; });
  check("indices is null", [](auto& a, auto...) { a.indices = nullptr; });
  check("values is null", [](auto& a, auto...) { a.values = nullptr; });
  check("x is null", [](auto&, auto& in, auto&) { in = nullptr; });
  check("y is null", [](auto&, auto&, auto& out) { out = nullptr; });
  check("x and y overlap", [](auto&, auto& in, auto& out) { out = in + 1; });

  auto const multiply = [&] { opaque::csrmv(1, csr().readOnly(), x.data(), 0, y.data()); };
  indices[1] = 3;
  checkRefused("indices[1] is 3, outside the matrix", multiply);
  offsets[1] = 4;
  checkRefused("offsets[2] is 3, less than the one before it", multiply);
  offsets[0] = 1;
  checkRefused("offsets[0] is 1, but must be 0", multiply);
  CHECK(y == Floats{5, 7});
}

TEST_CASE_METHOD(Small, "ellmv takes places column by column and refuses bad arguments") {
  indices = {0, 1, 2, -1};
  values = {1, 3, 2, NAN};
  auto const multiply = [&](Ell<float> const& a) { opaque::ellmv(1, a, x.data(), 1, y.data()); };
  multiply({2, 3, 2, indices.data(), values.data()});
  checkRefused("width is -2", [&] { multiply({2, 3, -2, indices.data(), values.data()}); });
  checkRefused("indices[2] is 2, outside", [&] { multiply({2, 2, 2, indices.data(), values.data()}); });
  checkRefused("values is null",
               [&] { wrapper::ellmv(1, Ell<float>{2, 3, 2, indices.data()}, x.data(), 0, y.data()); });
  CHECK(y == Floats{206, 37});
}

TEST_CASE_METHOD(Small, "coo2csr refuses bad arguments") {
  checkRefused("rows is -1", [&] { wrapper::coo2csr(-1, 3, indices.data(), offsets.data()); });
  checkRefused("rowIndices is null", [&] { wrapper::coo2csr(2, 3, nullptr, offsets.data()); });
  checkRefused("offsets is null", [&] { opaque::coo2csr(0, 0, nullptr, nullptr); });
  checkRefused("rowIndices[0] is 2, outside", [&] { opaque::coo2csr(2, 3, indices.data(), offsets.data()); });
  checkRefused("rowIndices[1] is 0, less than", [&] { opaque::coo2csr(3, 3, indices.data(), Ints(4).data()); });
}

TEST_CASE_METHOD(Small, "csrsort moves the values along and refuses bad arguments") {
  opaque::csrsort(csr());
  CHECK(indices == Ints{0, 2, 1});
  CHECK(values == Floats{1, 2, 3});
  checkRefused("offsets is null", [] { wrapper::csrsort(MutableCsr<float>{2, 3, 3}); });
  checkRefused("there are no rows", [] { opaque::csrsort(MutableCsr<float>{0, 3, 3}); });
}
