#pragma once

#include "HeterogeneousCore/Portable/interface/detail/ObjectBase.h"
#include "HeterogeneousCore/Portable/interface/detail/Stored.h"

/// One struct in a buffer of host memory: an event product, which files store as they would the struct.
template <class T>
class PortableHostObject : public ::septum::internal::portable::ObjectBase<T, ::alpaka::DevCpu> {
public:
  using ::septum::internal::portable::ObjectBase<T, ::alpaka::DevCpu>::ObjectBase;
  using Product = T;  // again, since ROOT does not look for it in a base
  using SeptumPortable = PortableHostObject;
};

namespace septum::internal::portable {

  template <class T, class Value>
  struct Storage<T, PortableHostObject<Value>> {
    using Base = PortableHostObject<Value>;
    static constexpr bool isTable = false;

    static LayoutPlaces locate(void const* product) {
      return {nullptr, Internals::addressOf<Base>(*static_cast<T const*>(product))};
    }

    static void allocate(void* product, std::int32_t const*) {
      Base& object = *static_cast<T*>(product);
      object = Base(::cms::alpakatools::host());
      object.zeroInitialise();
      if constexpr (std::is_default_constructible_v<Value>)
        ::new (static_cast<void*>(object.data())) Value();  // for the members that are not stored
    }

    static constexpr LayoutItem value{LayoutItem::Kind::Scalar, "", &structureOf<Value>};
    static constexpr LayoutStructure layout{{TypeStructure::Kind::Class, &typeid(LayoutStructure), sizeof(T)},
                                            {LayoutItem::Kind::Block, "", nullptr, 0, &value, 1},
                                            0,
                                            1,
                                            &locate,
                                            &allocate};
  };

}  // namespace septum::internal::portable
