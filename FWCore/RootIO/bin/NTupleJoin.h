#pragma once

#include <TDirectory.h>
#include <TKey.h>

#include <cstdint>
#include <string>

#include "FWCore/RootIO/src/NTupleInternals.h"

namespace septum::internal::merging {

  /// The parts of one RNTuple, which must have the same fields. All methods throw Refusal.
  class NTupleJoin {
  public:
    void add(TKey& part);
    void write(TDirectory& target, std::string const& name);
    void check(TKey& written) const;

  private:
    ntuple::Merger merger_;
    std::uint64_t entries_ = 0;
  };

}  // namespace septum::internal::merging
