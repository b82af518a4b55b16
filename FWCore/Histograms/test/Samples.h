#pragma once

#include "FWCore/Framework/interface/Event.h"
#include "FWCore/Histograms/interface/Histogram.h"
#include "FWCore/ParameterSet/interface/ParameterSet.h"
#include "FWCore/Table/interface/Table.h"

namespace histtest {

  SEPTUM_TABLE(Sample, (double, x), (double, y), (double, z), (float, weight));

  /// What every filler has. histogram_jobs.py knows them too.
  struct Histograms {
    septum::Histogram<1> plain{"plain", {30, -0.7, 2.3, "x"}, {.title = "Plain; unweighted"}};
    septum::Histogram<1> uneven{"inner/uneven", {{-1, 0.1, 0.3, 2}}};
    septum::Histogram<2> flat{"flat", {30, -0.7, 2.3, "x"}, {{-1, 0.1, 0.3, 2}, "y"}};
    septum::Histogram<3> cube{"cube", {3, 0, 1}, {{0, 1}}, {7, -0.7, 2.3}};
    septum::Histogram<1> varied{"varied", {7, -0.7, 2.3}, {.variations = {"sfUp", "sfDown"}}};
  };

  /// For a filler that throws after it has filled.
  class Guilt {
  public:
    explicit Guilt(edm::ParameterSet const& parameters)
        : every_(parameters.getUntrackedParameter<unsigned>("throwsEvery", 0)) {}

    bool isPossible() const { return every_ != 0; }
    void check(edm::Event const& event) const {
      if (isPossible() && event.id().event() % every_ == 0)
        throw cms::Exception("Guilty");
    }

  private:
    unsigned every_;
  };

}  // namespace histtest
