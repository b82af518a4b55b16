// The number of entries, from the few bytes that hold it, for planning shards. ROOT would first build all columns.
// In processor time for 10,000 files, that is 136 s against 0.7 s for NanoAOD, and 17 s against 0.4 s for RNTuples of
// a thousand columns.

#include <TFile.h>
#include <TKey.h>

#include <ROOT/RNTuple.hxx>
#include <algorithm>
#include <vector>

#include "FWCore/RootIO/plugins/StreamedBytes.h"
#include "FWCore/RootIO/src/NTupleInternals.h"

namespace septum::internal {

  namespace {
    std::vector<std::byte> startOf(RootFile& file, TKey const& key) {
      constexpr std::size_t wanted = 4096;
      auto const position = key.GetSeekKey() + key.GetKeylen();
      std::size_t const stored = key.GetNbytes() - key.GetKeylen(), whole = key.GetObjlen();
      std::vector<std::byte> start(std::min(whole, wanted));
      Bytes const first = file.read(position, std::min(stored, 2 * wanted));
      if (stored == whole) {
        std::ranges::copy(first.first(start.size()), start.begin());
      } else if (!decompressStart(first, start)) {
        start.resize(whole);
        decompress(file.read(position, stored), start);
      }
      return start;
    }
  }  // namespace

  std::optional<std::uint64_t> countTree(RootFile& file, TKey& key) {
    // In these versions the count follows four base classes.
    constexpr std::uint64_t oldest = 16, newest = 20, bases = 4;
    auto const start = startOf(file, key);
    StreamedBytes tree{start};
    tree.takeSize();
    if (auto const version = tree.take(2); version < oldest || version > newest)
      return std::nullopt;
    for (unsigned base = 0; base != bases; ++base)
      tree.skip(tree.takeSize());
    return tree.take(sizeof(Long64_t));
  }

  std::optional<std::uint64_t> countNTuple(RootFile& file, TKey& key) {
    std::unique_ptr<ROOT::RNTuple> const anchor{key.ReadObject<ROOT::RNTuple>()};
    // A footer that is larger than a key can hold lies in pieces.
    if (!anchor || anchor->GetVersionEpoch() != 1 ||
        (anchor->GetMaxKeySize() != 0 && anchor->GetLenFooter() > anchor->GetMaxKeySize()))
      return std::nullopt;
    std::vector<std::byte> footer(anchor->GetLenFooter());
    decompress(file.read(anchor->GetSeekFooter(), anchor->GetNBytesFooter()), footer);
    return ntuple::entriesInFooter(footer);
  }

}  // namespace septum::internal
