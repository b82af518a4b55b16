#include <span>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/stream/EDProducer.h"
#include "FWCore/MessageLogger/interface/MessageLogger.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Buffers.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Device.h"
#include "HeterogeneousCore/ROCmUtilities/interface/Stream.h"
#include "HeterogeneousTest/Dimuon/plugins/DimuonAlgo.h"

using septum::dimuon::Muon;

/// Puts the mass of the event's muon pair, or `noPair`, as computed on the device.
class DimuonProducer : public edm::stream::EDProducer<edm::ExternalWork> {
public:
  explicit DimuonProducer(edm::ParameterSet const& parameters)
      : pt_(consumes(parameters.getParameter<edm::InputTag>("pt"))),
        eta_(consumes(parameters.getParameter<edm::InputTag>("eta"))),
        phi_(consumes(parameters.getParameter<edm::InputTag>("phi"))),
        mass_(consumes(parameters.getParameter<edm::InputTag>("mass"))),
        charge_(consumes(parameters.getParameter<edm::InputTag>("charge"))),
        result_(produces()) {}

  static void fillDescriptions(edm::ConfigurationDescriptions& descriptions) {
    edm::ParameterSetDescription description;
    for (std::string const name : {"pt", "eta", "phi", "mass", "charge"}) {
      description.add<edm::InputTag>(name, edm::InputTag("source", "Muon_" + name));
    }
    descriptions.addWithDefaultLabel(description);
  }

private:
  void beginStream(edm::StreamID stream) override {
    if (stream.value() == 0) {
      edm::LogPrint("Dimuon") << "Pair masses are computed on " << septum::describeDevice();
    }
  }

  void acquire(edm::Event const& event, edm::EventSetup const&, edm::WaitingTaskWithArenaHolder holder) override {
    auto const count = gatherMuons(event);
    deviceMuons_.ensureSize(count);
    hipCheck(
        hipMemcpyAsync(deviceMuons_.data(), hostMuons_.data(), count * sizeof(Muon), hipMemcpyHostToDevice, stream_));
    septum::dimuon::launchPairMass(deviceMuons_.data(), count, deviceMass_.data(), stream_);
    hipCheck(hipMemcpyAsync(hostMass_.data(), deviceMass_.data(), sizeof(double), hipMemcpyDeviceToHost, stream_));
    septum::whenDone(stream_,
                     [holder = std::move(holder)](std::exception_ptr error) mutable { holder.doneWaiting(error); });
  }

  void produce(edm::Event& event, edm::EventSetup const&) override { event.emplace(result_, *hostMass_.data()); }

  /// Fills hostMuons_, so that one copy takes the event to the device, and returns how many there are.
  std::size_t gatherMuons(edm::Event const& event) {
    auto const pt = event.get(pt_), eta = event.get(eta_), phi = event.get(phi_), mass = event.get(mass_);
    auto const charge = event.get(charge_);
    auto const count = pt.size();
    if (eta.size() != count || phi.size() != count || mass.size() != count || charge.size() != count) {
      throw cms::Exception("InconsistentMuons")
          << "The muon columns differ in length: pt has " << count << " values, eta " << eta.size() << ", phi "
          << phi.size() << ", mass " << mass.size() << " and charge " << charge.size() << '.';
    }
    hostMuons_.ensureSize(count);
    for (std::size_t i = 0; i != count; ++i) {
      hostMuons_.data()[i] = {.pt = pt[i], .eta = eta[i], .phi = phi[i], .mass = mass[i], .charge = charge[i]};
    }
    return count;
  }

  static constexpr std::size_t usualMuons = 32;  // the buffers grow for an event that has more

  // The widest types, so that files of any precision can be read.
  edm::EDGetTokenT<std::span<double const>> pt_, eta_, phi_, mass_;
  edm::EDGetTokenT<std::span<long const>> charge_;
  edm::EDPutTokenT<double> result_;

  // Each of the framework's streams has a copy of this module and one event at a time, so these can be reused.
  septum::Stream stream_;
  septum::PinnedBuffer<Muon> hostMuons_{usualMuons};
  septum::DeviceBuffer<Muon> deviceMuons_{usualMuons};
  septum::DeviceBuffer<double> deviceMass_{1};
  septum::PinnedBuffer<double> hostMass_{1};
};

DEFINE_FWK_MODULE(DimuonProducer);
