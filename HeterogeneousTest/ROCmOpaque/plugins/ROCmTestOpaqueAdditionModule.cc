#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <iomanip>
#include <random>
#include <string>
#include <vector>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "FWCore/ParameterSet/interface/ConfigurationDescriptions.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/ParameterSet/interface/ParameterSetDescription.h"
#include "FWCore/ServiceRegistry/interface/Service.h"
#include "FWCore/Utilities/interface/Exception.h"
#include "HeterogeneousCore/ROCmServices/interface/ROCmInterface.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Device.h"
#include "HeterogeneousTest/ROCmOpaque/interface/DeviceAdditionOpaque.h"

// Adds two vectors in every event, through a library that does all the work with the device. Checks each sum on the
// host.
class ROCmTestOpaqueAdditionModule : public edm::global::EDAnalyzer<> {
public:
  explicit ROCmTestOpaqueAdditionModule(edm::ParameterSet const& parameters)
      : size_(parameters.getParameter<std::uint32_t>("size")) {}

  static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
    edm::ParameterSetDescription description;
    description.add<std::uint32_t>("size", 1024 * 1024)->setComment("The length of the vectors added in each event.");
    descriptions.addWithDefaultLabel(description);
  }

  void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
    edm::EventID const id = event.id();
    std::string const subject = "event " + std::to_string(id.event());
    if (edm::Service<ROCmInterface> const service; !service || !service->enabled()) {
      print(subject + " skipped, as ROCmService is " + (service ? "disabled" : "not configured"));
      return;
    }
    ++started_;

    // Seeded by the event, so that a failure can be repeated.
    std::seed_seq seed{id.run(), id.luminosityBlock(), static_cast<unsigned>(id.event())};
    std::mt19937_64 engine(seed);
    std::normal_distribution<float> normal;
    std::vector<float> in1(size_), in2(size_), out(size_);
    std::ranges::generate(in1, [&] { return normal(engine); });
    std::ranges::generate(in2, [&] { return normal(engine); });

    cms::rocmtest::opaque_add_vectors_f(in1.data(), in2.data(), out.data(), size_);

    for (std::size_t i = 0; i < size_; ++i) {
      if (float const sum = in1[i] + in2[i]; !(std::abs(out[i] - sum) <= 1e-6)) {
        throw cms::Exception("WrongResult")
            << std::setprecision(9) << "Element " << i << " of " << size_ << " is " << out[i] << " on "
            << septum::describeDevice() << ", but " << in1[i] << " + " << in2[i] << " is " << sum << '.';
      }
    }
    ++verified_;
    print(subject + " passed");
  }

  void endJob() override {
    if (started_ == 0) {
      print("nothing was verified");
      return;
    }
    auto const failed = started_ - verified_;
    print("verified " + counted(verified_ * size_, "sum") + " in " + counted(verified_, "event") + " on " +
          septum::describeDevice() + (failed > 0 ? "; " + counted(failed, "event") + " FAILED" : ""));
  }

private:
  static std::string counted(std::uint64_t count, std::string const& noun) {
    return std::to_string(count) + ' ' + noun + (count == 1 ? "" : "s");
  }

  // In one call, so that lines from several threads do not mix; at once, so that a log keeps its order.
  static void print(std::string const& line) {
    std::printf("ROCmTestOpaqueAdditionModule: %s\n", line.c_str());
    std::fflush(stdout);
  }

  std::uint32_t const size_;
  mutable std::atomic<std::uint64_t> started_ = 0, verified_ = 0;
};

DEFINE_FWK_MODULE(ROCmTestOpaqueAdditionModule);
