#pragma once

#include <TDirectory.h>
#include <TKey.h>

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace ROOT::Internal {
  class RPageSource;
}

namespace septum::internal::merging {

  /// The parts of one RNTuple, which must have the same fields. All methods throw Refusal.
  class NTupleJoin {
  public:
    void add(TKey& part);
    void write(TDirectory& target, std::string const& name);
    void check(TKey& written) const;

  private:
    /// Each keeps its file open, since ROOT's merger takes all at once.
    std::vector<std::shared_ptr<ROOT::Internal::RPageSource>> parts_;
    std::uint64_t entries_ = 0;
  };

}  // namespace septum::internal::merging
