#pragma once

#include <memory>
#include <vector>

namespace septum::internal {

  using Cache = std::shared_ptr<void const>;

  /// CMSSW's signatures take a cache that may be constant, and give it to some methods to change.
  template <class C>
  C* cacheAs(Cache const& cache) {
    return static_cast<C*>(const_cast<void*>(cache.get()));
  }

  /// The caches of one module, which its copies share.
  struct ModuleCaches {
    struct OfScope {
      Cache cache, summary;
    };

    Cache global;
    std::vector<Cache> streams;
    /// By the index of the open run or lumi.
    std::vector<OfScope> runs, lumis;
  };

}  // namespace septum::internal
