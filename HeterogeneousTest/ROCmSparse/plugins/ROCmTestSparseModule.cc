#include <atomic>
#include <cstdint>
#include <cstdio>
#include <string>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "FWCore/ParameterSet/interface/ConfigurationDescriptions.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/ParameterSet/interface/ParameterSetDescription.h"
#include "FWCore/ServiceRegistry/interface/Service.h"
#include "HeterogeneousCore/ROCmServices/interface/ROCmInterface.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Device.h"
#include "HeterogeneousTest/ROCmSparse/plugins/ROCmTestSparseAlgo.h"
#include "HeterogeneousTest/ROCmSparse/src/Trial.h"

using namespace septum::sparse;
using namespace septum::sparse::impl;

// Checks the four functions, in float and double and through all four layers, on a new matrix in every event.
class ROCmTestSparseModule : public edm::global::EDAnalyzer<> {
public:
  explicit ROCmTestSparseModule(edm::ParameterSet const& parameters)
      : rows_(parameters.getParameter<int>("rows")),
        columns_(parameters.getParameter<int>("columns")),
        entries_(parameters.getParameter<int>("entries")),
        skew_(parameters.getParameter<double>("skew")) {
    if (rows_ < 0 || columns_ < 0 || entries_ < 0 || !(skew_ >= 0)) {
      throw cms::Exception("Configuration") << "rows, columns, entries and skew cannot be negative.";
    }
    if (entries_ > 0 && (rows_ == 0 || columns_ == 0)) {
      throw cms::Exception("Configuration") << "A matrix without rows or columns can have no entries.";
    }
  }

  static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
    edm::ParameterSetDescription description;
    description.add<int>("rows", 1000);
    description.add<int>("columns", 1500);
    description.add<int>("entries", 10000);
    description.add<double>("skew", 0.7)->setComment("The k-th longest row's length goes as k^-skew.");
    descriptions.addWithDefaultLabel(description);
  }

  void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
    if (edm::Service<ROCmInterface> const service; service && service->enabled()) {
      auto const pattern = powerLaw(rows_, columns_, entries_, skew_, event.id().event());
      if (std::int64_t{rows_} * pattern.longestRow() > mostEllPlaces) {
        throw cms::Exception("Configuration") << "As ELLPACK, this matrix would have more than " << mostEllPlaces
                                              << " places: lower rows, entries or skew.";
      }
      check<float>(pattern);
      check<double>(pattern);
      ++verified_;
    }
  }

  void endJob() override {
    auto const outcome = verified_ == 0
                             ? "nothing was verified; that takes an event and an enabled ROCmService"
                             : "verified the matrices of " + std::to_string(verified_) +
                                   (verified_ == 1 ? " event on " : " events on ") + septum::describeDevice();
    std::printf("ROCmTestSparseModule: %s\n", outcome.c_str());
  }

private:
  static constexpr std::int64_t mostEllPlaces = 1 << 27;

  template <Kernels kernels, class T>
  static Layer<T> layerOf() {
    using Own = Algo<kernels, T>;
    return {false, Own::csrmv, Own::ellmv, Own::coo2csr, Own::csrsort};
  }

  template <class T>
  static void check(Pattern const& pattern) {
    for (auto const& layer :
         {layerOf<Kernels::own, T>(), layerOf<Kernels::library, T>(), Layer<T>::ofWrappers(), Layer<T>::ofOpaque()}) {
      Trials<T> const trials{layer, pattern};
      trials.coo2csr().run();
      trials.csrsort().run();
      trials.csrmv(1.3, -0.7).run();
      trials.ellmv(2, 0).run();
    }
  }

  int const rows_, columns_, entries_;
  double const skew_;
  mutable std::atomic<std::uint64_t> verified_ = 0;
};

DEFINE_FWK_MODULE(ROCmTestSparseModule);
