#ifdef WITH_EIGEN
#include <Eigen/Core>
#endif

#include <iostream>
#include <sstream>

#include "DataFormats/Common/interface/StdArray.h"
#include "DataFormats/Portable/interface/PortableHostCollection.h"
#include "DataFormats/Portable/interface/PortableHostObject.h"
#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/Members.h"
#include "FWCore/Framework/interface/global/EDAnalyzer.h"
#include "FWCore/Framework/interface/global/EDProducer.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "HeterogeneousCore/AlpakaInterface/interface/OneToManyAssoc.h"
#include "HeterogeneousCore/AlpakaInterface/interface/VecArray.h"
#include "HeterogeneousCore/Portable/test/Hits.h"
#include "HeterogeneousCore/SoA/test/Layouts.h"

namespace portabletest {

  struct Beam {
    float width;
    edm::StdArray<int, 2> bunches;
    SEPTUM_MEMBERS(width, bunches);
  };

  using Near = cms::alpakatools::VecArray<int, 3>;
  using Lists = cms::alpakatools::OneToManyAssocSequential<int, 2, 2>;

  // clang-format off
#ifdef WITH_EIGEN
  using Jacobian = Eigen::Matrix<double, 2, 2>;
  GENERATE_SOA_LAYOUT(FitLayout, SOA_COLUMN(Beam, beam), SOA_EIGEN_COLUMN(Jacobian, jacobian), SOA_SCALAR(Beam, best),
                      SOA_COLUMN(Near, near), SOA_SCALAR(Lists, lists))
#else
  GENERATE_SOA_LAYOUT(FitLayout, SOA_COLUMN(Beam, beam), SOA_SCALAR(Beam, best),
                      SOA_COLUMN(Near, near), SOA_SCALAR(Lists, lists))
#endif
  // clang-format on
  GENERATE_SOA_LAYOUT(NoteLayout, SOA_COLUMN(char const*, text))

  using HitCollection = PortableHostCollection<Hits>;
  using AtlasCollection = PortableHostCollection<soatest::Atlas>;
  struct FitCollection : PortableHostCollection<FitLayout<>> {
    using PortableHostCollection::PortableHostCollection;
  };
  using BeamObject = PortableHostObject<Beam>;

  namespace {
    /// Every byte that holds no value is 0, so that whole buffers can be compared.
    template <class Product, class... Sizes>
    Product zeroed(Sizes... sizes) {
      Product product(cms::alpakatools::host(), sizes...);
      product.zeroInitialise();
      return product;
    }

    HitCollection hitsOf(int event) {
      auto hits = zeroed<HitCollection>(event % 4);
      for (int row = 0; row != hits.size(); ++row)
        hits.view()[row] = {event + row, row == 1 ? Side::Left : Side::Right, Position{0.5F, static_cast<float>(row)}};
      return hits;
    }

    AtlasCollection atlasOf(int event) {
      auto atlas = zeroed<AtlasCollection>(event, event % 3, 40, 0);
      atlas->summary().size() = -event;
      auto points = atlas->graph().points();
      points.scale() = event / 2.;
      for (int row = 0; row != event % 3; ++row)
        points[row] = {event, row, soatest::Quality::Tight, soatest::Triple{1, 2, 3}};
      atlas->graph().link(39, event);
      return atlas;
    }

    FitCollection fitsOf(int event) {
      auto fits = zeroed<FitCollection>(event % 2 * 17);
      fits->best() = {1.5F, {event, 2}};
      fits->lists().off[1] = 1;
      fits->lists().content[0] = event;
      for (int row = 0; row != fits.size(); ++row) {
        fits->beam(row) = {2.5F, {row, event}};
        fits->near(row).push_back_unsafe(row);
#ifdef WITH_EIGEN
        fits->jacobian(row) << event, 1, 2, row;
#endif
      }
      return fits;
    }

    BeamObject beamOf(int event) { return {cms::alpakatools::host(), Beam{0.25F, {event, 7}}}; }

    template <class Product>
    void requireSame(Product const& found, Product const& wanted, char const* what) {
      auto const bytes = [](Product const& product) {
        auto const buffer = product.buffer();
        return std::as_bytes(std::span(buffer.data(), buffer.size()));
      };
      bool isSame = std::ranges::equal(bytes(found), bytes(wanted));
      if constexpr (requires { found.size(); })
        isSame &= found.size() == wanted.size();
      if (!isSame)
        throw cms::Exception("Mismatch") << what;
    }
  }  // namespace

  class Maker : public edm::global::EDProducer<> {
  public:
    explicit Maker(edm::ParameterSet const& parameters) {
      if (parameters.getUntrackedParameter<bool>("declaresNotes", false))
        produces<PortableHostCollection<NoteLayout<>>>("notes");
    }

    void produce(edm::StreamID, edm::Event& event, edm::EventSetup const&) const override {
      auto const number = static_cast<int>(event.id().event());
      event.emplace(hits_, hitsOf(number));
      event.emplace(atlas_, atlasOf(number));
      event.emplace(fits_, fitsOf(number));
      event.emplace(beam_, beamOf(number));
      event.emplace(empty_, edm::kUninitialized);
    }

  private:
    edm::EDPutTokenT<HitCollection> const hits_ = produces("hits");
    edm::EDPutTokenT<AtlasCollection> const atlas_ = produces("atlas");
    edm::EDPutTokenT<FitCollection> const fits_ = produces("fits"), empty_ = produces("empty");
    edm::EDPutTokenT<BeamObject> const beam_ = produces("beam");
  };

  class Checker : public edm::global::EDAnalyzer<> {
  public:
    explicit Checker(edm::ParameterSet const&) {}

    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      auto const number = static_cast<int>(event.id().event());
      // A table's padding is not cleared when it is read.
      auto hits = zeroed<HitCollection>(event.get(hits_).size());
      hits.deepCopy(event.get(hits_).view());
      requireSame(hits, hitsOf(number), "hits");
      requireSame(event.get(atlas_), atlasOf(number), "atlas");
      requireSame(event.get(fits_), fitsOf(number), "fits");
      requireSame(event.get(empty_), zeroed<FitCollection>(0), "empty");
      requireSame(event.get(beam_), beamOf(number), "beam");
      std::cout << "checked " + std::to_string(number) + '\n';
    }

  private:
    edm::EDGetTokenT<HitCollection> const hits_ = consumes(edm::InputTag("made:hits"));
    edm::EDGetTokenT<AtlasCollection> const atlas_ = consumes(edm::InputTag("made:atlas"));
    edm::EDGetTokenT<FitCollection> const fits_ = consumes(edm::InputTag("made:fits"));
    edm::EDGetTokenT<FitCollection> const empty_ = consumes(edm::InputTag("made:empty"));
    edm::EDGetTokenT<BeamObject> const beam_ = consumes(edm::InputTag("made:beam"));
  };

  /// Prints each event's hits as JSON. They must be the same through the view and in the buffer.
  class HitPrinter : public edm::global::EDAnalyzer<> {
  public:
    explicit HitPrinter(edm::ParameterSet const& parameters)
        : hits_(consumes(parameters.getParameter<edm::InputTag>("src"))) {}

    void analyze(edm::StreamID, edm::Event const& event, edm::EventSetup const&) const override {
      HitCollection const& hits = event.get(hits_);
      std::string const text = describe(hits.view());
      if (text != describe(Hits(const_cast<std::byte*>(hits.buffer().data()), hits.size())))
        throw cms::Exception("Mismatch") << "the buffer differs from the view";
      std::cout << "hits [" + std::to_string(event.id().event()) + text + "]\n";
    }

  private:
    static std::string describe(Hits::ConstView const& hits) {
      std::ostringstream text;
      for (int row = 0; row != hits.metadata().size(); ++row)
        text << ", [" << hits[row].charge() << ", " << static_cast<int>(hits[row].side()) << ", ["
             << hits[row].position()[0] << ", " << hits[row].position()[1] << "]]";
      return text.str();
    }

    edm::EDGetTokenT<HitCollection> const hits_;
  };

}  // namespace portabletest

DEFINE_FWK_MODULE(portabletest::Maker);
DEFINE_FWK_MODULE(portabletest::Checker);
DEFINE_FWK_MODULE(portabletest::HitPrinter);
