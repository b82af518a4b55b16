#include <cstdio>

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Framework/interface/MakerMacros.h"
#include "FWCore/Framework/interface/one/EDProducer.h"
#include "FWCore/Table/interface/Table.h"

namespace tabletest {

  SEPTUM_TABLE(Vertex, (double[3], position), (int, tracks), (bool[2], flags, {true, false}));

  /// Prints each event's vertices as a line of JSON, and puts a copy of them.
  class VertexCopier : public edm::one::EDProducer<> {
  public:
    explicit VertexCopier(edm::ParameterSet const& parameters)
        : input_(consumes(parameters.getParameter<edm::InputTag>("src"))) {}

  private:
    void produce(edm::Event& event, edm::EventSetup const&) override {
      char const* separator = "";
      std::printf("[");
      for (Vertex const vertex : event.get(input_))
        std::printf("%s[[%g,%g,%g],%d,[%d,%d]]", std::exchange(separator, ","), vertex.position[0], vertex.position[1],
                    vertex.position[2], vertex.tracks, vertex.flags[0], vertex.flags[1]);
      std::printf("]\n");
      event.emplace(output_, event.get(input_));
    }

    edm::EDGetTokenT<septum::Table<Vertex>> input_;
    edm::EDPutTokenT<septum::Table<Vertex>> output_ = produces();
  };

}  // namespace tabletest

DEFINE_FWK_MODULE(tabletest::VertexCopier);
