#pragma once

#include <memory>
#include <type_traits>

#include "FWCore/Engine/interface/UntypedAccess.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/detail/GpuCall.h"
#include "HeterogeneousCore/AlpakaInterface/interface/CopyToDevice.h"
#include "HeterogeneousCore/Device/interface/detail/ForeignTables.h"

namespace septum::internal::portable {
  /// Portable defines it for the collections whose layout is a table.
  template <class T>
  struct AsTable;
}  // namespace septum::internal::portable

// On a GPU, such a collection is also a product of Septum's device modules, and may be read from a file's columns.
namespace SEPTUM_PORTABLE_NAMESPACE {

  template <class T>
  concept TableProduct = requires { typename AsTable<T>::Row; };

  template <TableProduct T>
  using SliceOf = offload::OnDevice<typename AsTable<T>::Row>;

  /// What is read if no portable module puts the product that was declared just before.
  template <TableProduct T>
  void declareTableInput(PendingInput const& input) {
    if (input.tag.label() == "source")
      input.consumes<typename AsTable<T>::Host>();
    else
      input.consumes<SliceOf<T>>();
    input.declarations.inputs().back().isFallback = true;
  }

  /// Null if that input has nothing for this event.
  template <TableProduct T>
  T const* getTable(Call& call, edm::Event const& event, unsigned index) {
    Input const& input = call.declared().inputs()[index];
    if (void const* const earlier = storeOf(event).findExtra(&input))
      return static_cast<T const*>(earlier);
    void const* const product = UntypedAccess(event).find(edm::EDGetToken(TokenIndex(index)));
    if (!product)
      return nullptr;

    struct Kept {
      T collection;
      std::shared_ptr<void> memory;
    };
    std::shared_ptr<Kept> kept;
    using Host = typename AsTable<T>::Host;
    if (*input.type.info == typeid(Host)) {
      using Upload = ::cms::alpakatools::CopyToDevice<Host>;
      kept.reset(new Kept{Upload::copyAsync(call.queue(), *static_cast<Host const*>(product)), nullptr});
    } else {
      auto const rows = offload::borrowRows(call.devices(), call.queue().deviceStream(),
                                            *static_cast<offload::EventSlice const*>(product));
      kept.reset(new Kept{AsTable<T>::borrow(call.queue(), rows.columns.data(), rows.first, rows.size), rows.copy});
    }
    return static_cast<T const*>(storeOf(event).keepExtra(&input, {kept, &kept->collection}));
  }

  /// Puts the output `index`, which is a `SliceOf<T>`, if a device module reads it.
  template <TableProduct T>
  void putTable(Call& call, edm::Event& event, unsigned index, T const& collection) {
    auto const& output = call.declared().outputs()[index];
    if (output.record().readers == 0)
      return;
    auto const slice = offload::lendRows(call.devices(), call.queue().deviceStream(), AsTable<T>::layout(),
                                         AsTable<T>::rows(collection));
    storeOf(event).keepExtra(&output, slice);
    event.emplace(edm::EDPutTokenT<SliceOf<T>>(TokenIndex(index)), SliceOf<T>{*slice});
  }

}  // namespace SEPTUM_PORTABLE_NAMESPACE
