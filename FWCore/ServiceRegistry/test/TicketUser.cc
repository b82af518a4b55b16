#include <iostream>
#include <thread>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "FWCore/ServiceRegistry/interface/Service.h"
#include "FWCore/ServiceRegistry/test/Tickets.h"

// Takes two tickets for each event, one of them on a thread that the framework knows nothing of.
class TicketUser : public edm::global::EDAnalyzer<> {
public:
  explicit TicketUser(edm::ParameterSet const&) { std::cout << (tickets_ ? "available\n" : "unavailable\n"); }

  void analyze(edm::StreamID, edm::Event const&, edm::EventSetup const&) const override {
    tickets_->take();
    std::thread{[] { edm::Service<septumtest::Tickets>{}->take(); }}.join();
  }

private:
  edm::Service<septumtest::Tickets> tickets_;
};

DEFINE_FWK_MODULE(TicketUser);
