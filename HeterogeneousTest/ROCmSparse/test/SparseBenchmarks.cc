#include <algorithm>
#include <climits>
#include <stdexcept>

#include "FWCore/Benchmark/interface/Benchmark.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Device.h"
#include "HeterogeneousTest/ROCmSparse/src/Trial.h"

namespace septum::sparse::impl {
  namespace {

    using wrapper::Algorithm;

    // The host's copies and the device's, in double.
    constexpr double bytesForEachEntry = 48, bytesForEachRowOrColumn = 32;

    int sizeOption(Benchmark& bench, char const* name, long fallback) {
      return static_cast<int>(bench.integer(name, std::min<long>(fallback, INT_MAX), 0, INT_MAX));
    }

    // `width` is the default length of a row, if it is not negative.
    Pattern patternOption(Benchmark& bench, int width = -1) {
      auto const side = bench.integer("laplacian-dim", 0, 1, largestLaplacian);
      int const rows = sizeOption(bench, "m", 1000), columns = sizeOption(bench, "n", std::max(rows, 1));
      int const entries = sizeOption(bench, "z", long{rows} * std::min(columns, width < 0 ? 20 : width));
      double const skew = bench.number("skew", 0);
      if (skew < 0) {
        throw std::invalid_argument("--skew cannot be negative.");
      }
      for (auto const* other : {"m", "n", "z", "skew"}) {
        if (side > 0 && !bench.text(other, "").empty()) {
          throw std::invalid_argument("--laplacian-dim fixes the matrix: leave out -m, -n, -z and --skew.");
        }
      }
      bench.requireMemory(side > 0 ? (5 * bytesForEachEntry + 2 * bytesForEachRowOrColumn) * side * side
                                   : bytesForEachEntry * entries + bytesForEachRowOrColumn * (1.0 * rows + columns));
      auto pattern = side > 0 ? laplacian(static_cast<int>(side)) : powerLaw(rows, columns, entries, skew);
      bench.describe("device", describeDevice());
      bench.describe("matrix", std::to_string(pattern.rows()) + " x " + std::to_string(pattern.columns) + ", " +
                                   std::to_string(pattern.entries()) + " entries, at most " +
                                   std::to_string(pattern.longestRow()) + " in a row");
      return pattern;
    }

    Algorithm algorithmOption(Benchmark& bench) {
      auto const name = bench.choice("algorithm", {"automatic", "rows", "blocks"});
      return name == "rows" ? Algorithm::rows : name == "blocks" ? Algorithm::blocks : Algorithm::automatic;
    }

    template <Real T>
    Layer<T> layerOption(Benchmark& bench, T /*precision*/, Algorithm algorithm = Algorithm::automatic) {
      if (bench.choice("layer", {"wrapper", "opaque"}) == "wrapper") {
        return Layer<T>::ofWrappers(algorithm);
      }
      if (algorithm != Algorithm::automatic) {
        throw std::invalid_argument("The opaque layer chooses its algorithm itself: leave out --algorithm.");
      }
      return Layer<T>::ofOpaque();
    }

    void measure(Benchmark& bench, char const* name, Trial const& trial, bool needsPreparing) {
      auto const callAndWait = [&] {
        trial.call();
        hipCheck(hipDeviceSynchronize());
      };
      auto const isCorrect = [&] { return trial.check(), true; };  // it throws, naming the wrong element
      bench.measure(name, {trial.bytes, trial.operations}, callAndWait, isCorrect,
                    needsPreparing ? trial.prepare : nullptr);
    }

    void benchCsrmv(Benchmark& bench) {
      bench.withPrecision([&]<class T>(T precision) {
        T const alpha = bench.number("alpha", 1), beta = bench.number("beta", 0);
        Trials<T> const trials{layerOption(bench, precision, algorithmOption(bench)), patternOption(bench)};
        measure(bench, "csrmv", trials.csrmv(alpha, beta), beta != 0);
      });
    }

    void benchAnalysis(Benchmark& bench) {
      bench.withPrecision([&]<class T>(T) {
        bench.choice("layer", {"wrapper"});
        bool isChecking = false;
        auto layer = Layer<T>::ofWrappers();
        layer.csrmv = [&, algorithm = algorithmOption(bench)](T alpha, Csr<T> const& a, T const* x, T beta, T* y) {
          wrapper::Analysis<T> analysis(a, algorithm);
          if (isChecking) {
            wrapper::csrmv(alpha, a, x, beta, y, &analysis);
            hipCheck(hipDeviceSynchronize());
          }
        };
        auto const pattern = patternOption(bench);
        auto const product = Trials<T>{layer, pattern}.csrmv(1, 0);
        auto const check = [&] { isChecking = true, product.run(); };
        measure(bench, "csrmv_analysis", {{}, product.call, check, sizeof(int) * (pattern.rows() + 1.0)}, false);
      });
    }

    void benchEllmv(Benchmark& bench) {
      bench.withPrecision([&]<class T>(T precision) {
        T const alpha = bench.number("alpha", 1), beta = bench.number("beta", 0);
        int const width = sizeOption(bench, "width", -1);
        Trials<T> const trials{layerOption(bench, precision), patternOption(bench, width)};
        if (width >= 0 && width < trials.pattern.longestRow()) {
          throw std::invalid_argument("--width is " + std::to_string(width) + ", but the longest row has " +
                                      std::to_string(trials.pattern.longestRow()) + " entries.");
        }
        bench.requireMemory(bytesForEachEntry * trials.pattern.rows() * std::max(width, trials.pattern.longestRow()));
        measure(bench, "ellmv", trials.ellmv(alpha, beta, width), beta != 0);
      });
    }

    void benchCoo2csr(Benchmark& bench) {
      bench.withPrecision([&]<class T>(T precision) {
        measure(bench, "coo2csr", Trials<T>{layerOption(bench, precision), patternOption(bench)}.coo2csr(), false);
      });
    }

    void benchCsrsort(Benchmark& bench) {
      bench.withPrecision([&]<class T>(T precision) {
        Trials<T> const trials{layerOption(bench, precision, algorithmOption(bench)), patternOption(bench)};
        measure(bench, "csrsort", trials.csrsort(), true);
      });
    }

  }  // namespace

#define SEPTUM_MATRIX_OPTIONS "-r s|d, -m ROWS, -n COLUMNS, -z ENTRIES, --skew, --laplacian-dim, --layer"
  SEPTUM_BENCHMARK("csrmv",
                   "y = alpha A x + beta y, by compressed rows: " SEPTUM_MATRIX_OPTIONS
                   ", --algorithm, --alpha, --beta",
                   benchCsrmv);
  SEPTUM_BENCHMARK("csrmv_analysis",
                   "what csrmv does once for a matrix: " SEPTUM_MATRIX_OPTIONS ", --algorithm",
                   benchAnalysis);
  SEPTUM_BENCHMARK("ellmv",
                   "y = alpha A x + beta y, as ELLPACK: " SEPTUM_MATRIX_OPTIONS ", --width, --alpha, --beta",
                   benchEllmv);
  SEPTUM_BENCHMARK("coo2csr", "turns row indices into offsets: " SEPTUM_MATRIX_OPTIONS, benchCoo2csr);
  SEPTUM_BENCHMARK("csrsort", "sorts each row by column: " SEPTUM_MATRIX_OPTIONS ", --algorithm", benchCsrsort);

}  // namespace septum::sparse::impl
