#pragma once

#include "FWCore/Framework/interface/detail/ProductAccess.h"

namespace septum::internal {

  /// Gets and puts the products of an event, lumi or run whatever their types, as files need to.
  class UntypedAccess : private ProductAccess {
  public:
    explicit UntypedAccess(ProductAccess const& scope) : ProductAccess(scope) {}

    /// Null if the product is not there.
    void const* find(edm::EDGetToken token) const { return latestOf(inputOf(token)).productIn(*store_); }

    /// Puts the module's output number `index`. `make(place)` constructs it at `place`, or with `new` if that is null,
    /// and returns its address.
    template <class Make>
    void* put(unsigned index, Make&& make) {
      ProductPlace const& output = vacantOutput(index);
      void* const product = make(output.type->inlineSize > 0 ? store_->addressOf(output) : nullptr);
      store_->cells[output.cell] = product;
      return product;
    }
  };

}  // namespace septum::internal
