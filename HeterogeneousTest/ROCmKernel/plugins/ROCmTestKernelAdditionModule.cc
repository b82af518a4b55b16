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
#include "HeterogeneousCore/ROCmUtilities/interface/Buffers.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Device.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"
#include "HeterogeneousTest/ROCmKernel/plugins/ROCmTestKernelAdditionAlgo.h"

// Adds two vectors in every event, by launching a library's kernel. Checks each sum on the host.
class ROCmTestKernelAdditionModule : public edm::global::EDAnalyzer<> {
public:
  explicit ROCmTestKernelAdditionModule(edm::ParameterSet const& parameters)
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

    septum::DeviceBuffer<float> deviceIn1(size_), deviceIn2(size_), deviceOut(size_);
    hipCheck(hipMemcpy(deviceIn1.data(), in1.data(), deviceIn1.bytes(), hipMemcpyHostToDevice));
    hipCheck(hipMemcpy(deviceIn2.data(), in2.data(), deviceIn2.bytes(), hipMemcpyHostToDevice));
    HeterogeneousTestROCmKernelPlugins::wrapper_add_vectors_f(deviceIn1.data(), deviceIn2.data(), deviceOut.data(),
                                                              size_);
    // The copy is on the kernel's stream, so it waits for the kernel and reports its faults.
    hipCheck(hipMemcpy(out.data(), deviceOut.data(), deviceOut.bytes(), hipMemcpyDeviceToHost));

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
    std::printf("ROCmTestKernelAdditionModule: %s\n", line.c_str());
    std::fflush(stdout);
  }

  std::uint32_t const size_;
  mutable std::atomic<std::uint64_t> started_ = 0, verified_ = 0;
};

DEFINE_FWK_MODULE(ROCmTestKernelAdditionModule);
