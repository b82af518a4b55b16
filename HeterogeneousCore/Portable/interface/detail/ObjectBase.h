#pragma once

#include <cstring>
#include <new>

#include "HeterogeneousCore/Portable/interface/detail/Allocation.h"

namespace septum::internal::portable {

  /// One struct in a buffer on `TDev`, which may be the host.
  template <class T, class TDev>
  class ObjectBase {
    static_assert(std::is_trivially_destructible_v<T>, "A portable object must be trivially destructible");

  public:
    using Product = T;
    using Buffer = ::cms::alpakatools::device_buffer<TDev, T>;
    using ConstBuffer = ::cms::alpakatools::const_device_buffer<TDev, T>;

    explicit ObjectBase(::edm::Uninitialized) noexcept {}

    /// The value is uninitialised.
    template <AllocatesOn<TDev> Where>
    ObjectBase(Where const& where) : septumBuffer_(makeBuffer<TDev, T>(where)), septumAddress_(septumBuffer_->data()) {}

    template <AllocatesOn<TDev> Where, class... Arguments>
      requires(isHost<TDev> && sizeof...(Arguments) != 0)
    ObjectBase(Where const& where, Arguments&&... arguments) : ObjectBase(where) {
      if constexpr (std::is_constructible_v<T, Arguments...>)
        ::new (septumAddress_) T(std::forward<Arguments>(arguments)...);
      else  // an aggregate, under a compiler that takes no parentheses for one
        ::new (septumAddress_) T{std::forward<Arguments>(arguments)...};
    }

    ObjectBase(ObjectBase&&) = default;
    ObjectBase& operator=(ObjectBase&&) = default;

    T* data() { return static_cast<T*>(septumAddress_); }
    T const* data() const { return const_data(); }
    T const* const_data() const { return static_cast<T const*>(septumAddress_); }
    T& value() { return *data(); }
    T const& value() const { return *data(); }
    T const& const_value() const { return *data(); }
    T& operator*() { return *data(); }
    T const& operator*() const { return *data(); }
    T* operator->() { return data(); }
    T const* operator->() const { return data(); }

    Buffer buffer() { return required(septumBuffer_); }
    ConstBuffer buffer() const { return required(septumBuffer_); }
    ConstBuffer const_buffer() const { return required(septumBuffer_); }

    template <::alpaka::concepts::Queue TQueue>
    void zeroInitialise(TQueue const& queue) {
      ::alpaka::memset(queue, buffer(), 0);
    }
    void zeroInitialise()
      requires isHost<TDev>
    {
      std::memset(static_cast<void*>(buffer().data()), 0, sizeof(T));
    }

  private:
    friend struct Internals;

    bool septumIsUninitialized() const { return !septumBuffer_; }

    std::optional<Buffer> septumBuffer_;
    void* septumAddress_ = nullptr;
  };

}  // namespace septum::internal::portable
