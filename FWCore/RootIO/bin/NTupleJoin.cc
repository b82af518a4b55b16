#include "FWCore/RootIO/bin/NTupleJoin.h"

#include <ROOT/RNTuple.hxx>
#include <ROOT/RNTupleReader.hxx>

#include "FWCore/RootIO/bin/Refusal.h"

namespace septum::internal::merging {

  namespace {
    std::unique_ptr<ROOT::RNTuple> anchorOf(TKey& key) {
      std::unique_ptr<ROOT::RNTuple> anchor(key.ReadObject<ROOT::RNTuple>());
      if (!anchor)
        throw Refusal("it cannot be read");
      return anchor;
    }
  }  // namespace

  void NTupleJoin::add(TKey& part) { entries_ += merger_.add(*anchorOf(part)); }

  void NTupleJoin::write(TDirectory& target, std::string const& name) {
    if (auto const reason = merger_.write(target, name))
      throw Refusal("its parts need the same fields (ROOT: " + *reason + ')');
  }

  void NTupleJoin::check(TKey& written) const {
    if (auto const found = ROOT::RNTupleReader::Open(*anchorOf(written))->GetNEntries(); found != entries_)
      throw Refusal("it would have " + std::to_string(found) + " entries, where the parts have " +
                    std::to_string(entries_));
  }

}  // namespace septum::internal::merging
