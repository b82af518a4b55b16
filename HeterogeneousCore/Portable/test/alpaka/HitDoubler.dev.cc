#include "DataFormats/Portable/interface/alpaka/PortableCollection.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/MakerMacros.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/global/EDProducer.h"
#include "HeterogeneousCore/AlpakaInterface/interface/workdivision.h"
#include "HeterogeneousCore/Portable/test/Hits.h"

namespace ALPAKA_ACCELERATOR_NAMESPACE {

  struct DoubleCharges {
    ALPAKA_FN_ACC void operator()(Acc1D const& acc,
                                  ::portabletest::Hits::ConstView in,
                                  ::portabletest::Hits::View out) const {
      for (auto const row : cms::alpakatools::uniform_elements(acc, in.metadata().size()))
        out[row].charge() += in[row].charge();
    }
  };

  /// Reads its input both as a buffer and through the view.
  class PortableTestHitDoubler : public global::EDProducer<> {
    using Collection = PortableCollection<::portabletest::Hits>;

  public:
    explicit PortableTestHitDoubler(edm::ParameterSet const& parameters)
        : EDProducer(parameters), in_(consumes(parameters.getParameter<edm::InputTag>("src"))), out_(produces()) {}

    void produce(edm::StreamID, device::Event& event, device::EventSetup const&) const override {
      Collection const& in = event.get(in_);
      Collection out(event.queue(), in.size());
      alpaka::memcpy(event.queue(), out.buffer(), in.buffer());
      alpaka::exec<Acc1D>(event.queue(), cms::alpakatools::make_workdiv<Acc1D>(1, 32), DoubleCharges{}, in.view(),
                          out.view());
      event.emplace(out_, std::move(out));
    }

  private:
    device::EDGetToken<Collection> const in_;
    device::EDPutToken<Collection> const out_;
  };

}  // namespace ALPAKA_ACCELERATOR_NAMESPACE

DEFINE_FWK_ALPAKA_MODULE(PortableTestHitDoubler);
