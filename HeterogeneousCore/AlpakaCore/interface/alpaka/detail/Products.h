#pragma once

#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include "FWCore/Framework/interface/Event.h"
#include "HeterogeneousCore/AlpakaCore/interface/DeviceProduct.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/detail/Backend.h"
#include "HeterogeneousCore/AlpakaInterface/interface/CopyToDevice.h"
#include "HeterogeneousCore/AlpakaInterface/interface/CopyToHost.h"

#ifdef SEPTUM_ALPAKA_GPU
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/detail/GpuCall.h"
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/detail/Tables.h"
#else
#include "HeterogeneousCore/AlpakaCore/interface/alpaka/detail/SerialCall.h"
#endif

// How an event's products on the device are declared, put, copied and read.
namespace SEPTUM_PORTABLE_NAMESPACE {

#ifdef SEPTUM_ALPAKA_GPU

  template <class T>
  using HeldProduct = edm::DeviceProduct<T>;

  template <class T>
  concept CopiesToHost =
      requires(own::Queue& queue, T const& data) { ::cms::alpakatools::CopyToHost<T>::copyAsync(queue, data); };
  template <class T>
  concept CopiesToDevice =
      requires(own::Queue& queue, T const& data) { ::cms::alpakatools::CopyToDevice<T>::copyAsync(queue, data); };

  template <template <class> class Trait, class T>
  using CopyOf =
      std::remove_cvref_t<decltype(Trait<T>::copyAsync(std::declval<own::Queue&>(), std::declval<T const&>()))>;

  template <class T>
  edm::EDPutTokenT<HeldProduct<T>> declareDeviceOutput(Wiring& wiring, PendingOutput const& output) {
    static_assert(CopiesToHost<T>,
                  "A device::EDPutToken<T> needs a specialisation of cms::alpakatools::CopyToHost<T>.");
    using Trait = ::cms::alpakatools::CopyToHost<T>;
    using Host = CopyOf<::cms::alpakatools::CopyToHost, T>;
    auto const token = output.produces<HeldProduct<T>>();
    if constexpr (TableProduct<T>)
      output.produces<SliceOf<T>>();
    auto const start = [](own::Queue& queue, void const* original, Call&, void* place) -> void* {
      T const& data = static_cast<HeldProduct<T> const*>(original)->data;
      // Never moved, since the copy may be on its way into the object itself.
      return place ? ::new (place) Host(Trait::copyAsync(queue, data)) : new Host(Trait::copyAsync(queue, data));
    };
    auto const finish = []([[maybe_unused]] void* copy) {
      if constexpr (requires(Host& host) { Trait::postCopy(host); })
        Trait::postCopy(*static_cast<Host*>(copy));
    };
    wiring.copies.push_back({token.index(), output.produces<Host>().index(), start, finish});
    return token;
  }

  template <class T>
  edm::EDPutTokenT<T> declareHostOutput([[maybe_unused]] Wiring& wiring, PendingOutput const& output) {
    auto const token = output.produces<T>();
    if constexpr (CopiesToDevice<T>) {
      using Copy = HeldProduct<CopyOf<::cms::alpakatools::CopyToDevice, T>>;
      auto const start = [](own::Queue& queue, void const* original, Call& call, void* place) -> void* {
        auto data = ::cms::alpakatools::CopyToDevice<T>::copyAsync(queue, *static_cast<T const*>(original));
        return place ? ::new (place) Copy(call, std::move(data)) : new Copy(call, std::move(data));
      };
      if (output.transition == edm::Transition::Event)
        wiring.copies.push_back({token.index(), output.produces<Copy>().index(), start, nullptr});
    }
    return token;
  }

  template <class T, class... Arguments>
  void putDeviceProduct(Call& call,
                        edm::Event& event,
                        edm::EDPutTokenT<HeldProduct<T>> token,
                        Arguments&&... arguments) {
    [[maybe_unused]] auto const stored = event.emplace(token, call, std::forward<Arguments>(arguments)...);
    if constexpr (TableProduct<T>)
      putTable(call, event, token.index() + 1, stored->data);
  }

  template <class T>
  edm::Handle<T> getDeviceProduct(Call& call, edm::Event const& event, edm::EDGetTokenT<HeldProduct<T>> token) {
    if constexpr (TableProduct<T>)
      if (Input const& table = call.declared().inputs()[token.index() + 1]; table.product || !table.whyMissing.empty())
        return {getTable<T>(call, event, token.index() + 1), table};
    auto const stored = event.getHandle(token);
    if (stored)
      call.await(stored->maker);
    return {stored ? &stored->data : nullptr, call.declared().inputs()[token.index()]};
  }

#else

  template <class T>
  using HeldProduct = T;

  template <class T>
  edm::EDPutTokenT<T> declareDeviceOutput(Wiring&, PendingOutput const& output) {
    return output.produces<T>();
  }

  template <class T>
  edm::EDPutTokenT<T> declareHostOutput(Wiring&, PendingOutput const& output) {
    return output.produces<T>();
  }

  template <class T, class... Arguments>
  void putDeviceProduct(Call&, edm::Event& event, edm::EDPutTokenT<T> token, Arguments&&... arguments) {
    event.emplace(token, std::forward<Arguments>(arguments)...);
  }

  template <class T>
  edm::Handle<T> getDeviceProduct(Call&, edm::Event const& event, edm::EDGetTokenT<T> token) {
    return event.getHandle(token);
  }

#endif

  template <class T>
  edm::EDGetTokenT<HeldProduct<T>> declareDeviceInput(PendingInput const& input) {
    auto const token = input.consumes<HeldProduct<T>>();
#ifdef SEPTUM_ALPAKA_GPU
    if constexpr (TableProduct<T>)
      declareTableInput<T>(input);
#endif
    return token;
  }

  /// What `produces()` returns. The token that it initialises tells it the type, and the side.
  template <edm::Transition transition>
  struct PendingPortableOutput {
    template <class T>
    edm::EDPutTokenT<T> produces() const {
      return declareHostOutput<T>(wiring, output);
    }

    Wiring& wiring;
    PendingOutput output;
  };

}  // namespace SEPTUM_PORTABLE_NAMESPACE
