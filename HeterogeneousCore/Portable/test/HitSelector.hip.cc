#include "HeterogeneousCore/Device/interface/Modules.h"
#include "HeterogeneousCore/Portable/interface/RowOf.h"
#include "HeterogeneousCore/Portable/test/Hits.h"

namespace portabletest {

  using Hit = septum::RowOf<Hits>;

  static __global__ void amplify(septum::device::View<Hit const> in, septum::device::View<Hit> out, bool* keep) {
    for (auto const row : septum::elements(in.size())) {
      Hit hit = in[row];
      hit.charge *= 10;
      out[row] = hit;
      keep[row] = in[row].side == static_cast<short>(Side::Right);
    }
  }

  /// Puts all hits with ten times the charge, and as "right" those of them that are on that side.
  class HitSelector : public septum::device::BatchedProducer {
    Input<Hit> hits_{this, "src"};
    Output<Hit> all_{this};
    Output<Hit> right_{this, "right"};

    void produce(Queue& queue) const override {
      auto const hits = queue.read(hits_);
      auto const all = queue.put(all_, hits);
      bool* const keep = queue.scratch<bool>(hits.capacity());
      queue.launch(amplify, Grid::over(hits), hits, all, keep);
      queue.putSelected(right_, all, keep);
    }
  };

}  // namespace portabletest

DEFINE_FWK_MODULE(portabletest::HitSelector);
