#include <algorithm>
#include <chrono>
#include <optional>
#include <stdexcept>

#include "FWCore/Benchmark/interface/Benchmark.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Device.h"
#include "HeterogeneousTest/ROCmSparse/src/Trial.h"
#include "HeterogeneousTest/ROCmSparse/test/Cusparse.h"

namespace septum::sparse::impl {
  namespace {

    template <Real T>
    struct Contestant {
      std::string name;
      decltype(Layer<T>::csrmv) csrmv;
      std::vector<double> seconds;

      double median() const { return seconds[seconds.size() / 2]; }
    };

    // Ours first. Each prepares itself in its first call.
    template <Real T>
    std::vector<Contestant<T>> contestantsWith(Cusparse const& cusparse) {
      using enum Cusparse::Algorithm;
      std::vector<Contestant<T>> contestants = {{"ours", Layer<T>::ofWrappers().csrmv, {}}};
      for (auto const& named : {std::pair{byDefault, "ALG_DEFAULT"}, {csr1, "CSR_ALG1"}, {csr2, "CSR_ALG2"}}) {
        for (bool const preprocesses : {false, true}) {
          auto const csrmv = [=, &cusparse,
                              product = std::shared_ptr<Cusparse::Product<T>>()](auto... arguments) mutable {
            if (!product) {
              product = std::make_shared<Cusparse::Product<T>>(cusparse, named.first, preprocesses, arguments...);
            }
            (*product)();
          };
          contestants.push_back({named.second + std::string(preprocesses ? ", preprocessed" : ""), csrmv, {}});
        }
      }
      return contestants;
    }

    struct Contest {
      Benchmark& bench;
      Cusparse const& cusparse;
      long rounds;
      double alpha, beta;

      template <Real T>
      void hold(std::string const& name, Pattern const& pattern, double target) const {
        auto contestants = contestantsWith<T>(cusparse);
        Contestant<T> const* current = nullptr;
        // One trial, so that all use the very same arrays.
        auto layer = Layer<T>::ofWrappers();
        layer.csrmv = [&](T scale, Csr<T> const& a, T const* x, T kept, T* y) { current->csrmv(scale, a, x, kept, y); };
        auto const trial = Trials<T>{layer, pattern}.csrmv(alpha, beta);
        for (auto const& contestant : contestants) {
          current = &contestant;
          trial.run();
        }
        // In turns, so that a change of clock speed meets all alike.
        for (long round = 0; round < rounds; ++round) {
          for (auto& contestant : contestants) {
            current = &contestant;
            contestant.seconds.push_back(secondsForOne(trial.call));
          }
        }
        for (auto& contestant : contestants) {
          std::ranges::sort(contestant.seconds);
        }
        auto const& ours = contestants.front();
        auto const& best =
            *std::ranges::min_element(contestants.begin() + 1, contestants.end(), {}, &Contestant<T>::median);
        auto const speedOf = [&](auto const& one) {
          return std::to_string(long(trial.bytes / one.median() / 1e9)) + " GB/s";
        };
        bench.report({.name = name + ": csrmv", .value = ours.median() * 1e6, .unit = "us", .note = speedOf(ours)});
        bench.report({.name = name + ": cuSPARSE",
                      .value = best.median() * 1e6,
                      .unit = "us",
                      .note = speedOf(best) + ", " + best.name});
        bench.report(
            {.name = name + ": speed ratio", .value = best.median() / ours.median(), .unit = "x", .atLeast = target});
      }

      void holdBoth(std::string const& name, Pattern const& pattern, double target) const {
        hold<float>(name + ", float", pattern, target);
        hold<double>(name + ", double", pattern, target);
      }

      // Of many queued together, so that the wait at the end hardly counts.
      static double secondsForOne(std::function<void()> const& call) {
        constexpr int calls = 20;
        auto const start = std::chrono::steady_clock::now();
        for (int done = 0; done < calls; ++done) {
          call();
        }
        hipCheck(hipDeviceSynchronize());
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / calls;
      }
    };

    void compareWithCusparse(Benchmark& bench) {
      auto const rounds = bench.integer("i", 11, 1, 100'000);
      auto const alpha = bench.number("alpha", 1), beta = bench.number("beta", 0);
      auto const path = bench.text("library", "");
      bench.describe("device", describeDevice());
      std::optional<Cusparse> cusparse;
      try {
        cusparse.emplace(path);
      } catch (std::runtime_error const& error) {
        bench.report({.name = "csrmv against cuSPARSE", .value = {}, .note = error.what()});
        return;
      }
      bench.describe("cuSPARSE", cusparse->version());
      Contest const contest{bench, *cusparse, rounds, alpha, beta};
      for (int const side : {1000, 3000}) {
        contest.holdBoth("Laplacian, side " + std::to_string(side), laplacian(side), 1);
      }
      for (std::string const skew : {"0.5", "0.9"}) {
        contest.holdBoth("Power law, skew " + skew, powerLaw(1'000'000, 1'000'000, 16'000'000, std::stod(skew)), 0.8);
      }
      // Here x is small enough for the nearest cache, so the time is the kernel's own and not that of fetching x.
      contest.holdBoth("Power law, skew 0.7, narrow", powerLaw(1'000'000, 20'000, 16'000'000, 0.7), 0.8);
    }

  }  // namespace

  SEPTUM_BENCHMARK("csrmv_cusparse",
                   "csrmv against the best of cuSPARSE, on an NVIDIA GPU: --alpha, --beta, --library PATH",
                   compareWithCusparse);

}  // namespace septum::sparse::impl
