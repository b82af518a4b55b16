#pragma once

#include "HeterogeneousCore/Portable/interface/HostCollection.h"

template <class TDev, class L>
class PortableDeviceCollection;

namespace septum::internal::portable {

  /// Lets a product on a GPU pass to and from Septum's device modules. The module bases declare it too.
  template <class T>
  struct AsTable;

  template <class TDev, soa::TableShaped Layout>
  struct AsTable<PortableDeviceCollection<TDev, Layout>> {
    using Collection = PortableDeviceCollection<TDev, Layout>;
    using Host = PortableHostCollection<Layout>;
    using Row = typename Layout::SeptumRow;

    static TableLayout const& layout() { return Storage<Host>::described; }

    static UntypedRows rows(Collection const& collection) {
      auto const& places = soa::Access::placesOf(collection.view());
      return {places.addresses, static_cast<std::size_t>(places.sizes[0])};
    }

    /// For work in `queue`, which also fills its buffer if anybody asks for that.
    template <class TQueue>
    static Collection borrow(TQueue const& queue, void const* const* columns, std::size_t first, std::size_t size) {
      Collection collection(::edm::kUninitialized);
      Internals::borrow(collection, soa::viewOfColumns<Layout>(columns, first, size), &pack<TQueue>,
                        std::make_shared<TQueue>(queue));
      return collection;
    }

  private:
    template <class TQueue>
    static typename Collection::Buffer pack(typename Layout::ConstView const& view, void const* context) {
      TQueue const& queue = *static_cast<TQueue const*>(context);
      Collection whole(queue, view.metadata().size());
      whole.zeroInitialise(queue);
      whole.deepCopy(queue, view);
      return whole.buffer();
    }
  };

}  // namespace septum::internal::portable
