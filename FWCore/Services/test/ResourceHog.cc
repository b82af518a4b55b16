#include <chrono>
#include <cstddef>
#include <thread>
#include <vector>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/one/EDAnalyzer.h"

// Takes at least 10 ms, and keeps 16 MiB, for each event.
class ResourceHog : public edm::one::EDAnalyzer<> {
public:
  explicit ResourceHog(edm::ParameterSet const&) {}

  void analyze(edm::Event const&, edm::EventSetup const&) override {
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
    kept_.emplace_back(std::size_t{16} << 20, 'x');
  }

private:
  std::vector<std::vector<char>> kept_;
};

DEFINE_FWK_MODULE(ResourceHog);
