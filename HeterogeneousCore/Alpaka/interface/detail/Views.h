#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include "HeterogeneousCore/Alpaka/interface/detail/Host.h"
#include "HeterogeneousCore/Alpaka/interface/detail/Vec.h"

namespace alpaka {

  /// Elements on a device, with no gaps between rows. It does not own them, and is constant in depth.
  template <class TDev, class TElem, class TDim, class TIdx>
  class ViewPlainPtr {
  public:
    using DeviceType = Dev<TDev>;
    using DimType = TDim;
    using IdxType = TIdx;
    using value_type = TElem;

    ViewPlainPtr(TElem* data, DeviceType device, Vec<TDim, TIdx> const& extent = {})
        : data_(data), device_(device), extent_(extent) {}

    DeviceType device() const { return device_; }
    Vec<TDim, TIdx> extents() const { return extent_; }
    std::size_t size() const { return Vec<TDim, std::size_t>(extent_).prod(); }

    TElem* data() { return data_; }
    TElem const* data() const { return data_; }
    TElem* begin() { return data_; }
    TElem const* begin() const { return data_; }
    TElem* end() { return data_ + size(); }
    TElem const* end() const { return data_ + size(); }

    TElem& operator*()
      requires(TDim::value == 0)
    {
      return *data_;
    }
    TElem const& operator*() const
      requires(TDim::value == 0)
    {
      return *data_;
    }
    TElem* operator->()
      requires(TDim::value == 0)
    {
      return data_;
    }
    TElem const* operator->() const
      requires(TDim::value == 0)
    {
      return data_;
    }
    TElem& operator[](std::size_t index)
      requires(TDim::value == 1)
    {
      return data_[index];
    }
    TElem const& operator[](std::size_t index) const
      requires(TDim::value == 1)
    {
      return data_[index];
    }
    TElem& operator[](Vec<TDim, TIdx> const& index)
      requires(TDim::value > 1)
    {
      return data_[offsetOf(index)];
    }
    TElem const& operator[](Vec<TDim, TIdx> const& index) const
      requires(TDim::value > 1)
    {
      return data_[offsetOf(index)];
    }

  private:
    std::size_t offsetOf(Vec<TDim, TIdx> const& index) const {
      std::size_t offset = 0;
      for (std::size_t d = 0; d != TDim::value; ++d)
        offset = offset * extent_[d] + index[d];
      return offset;
    }

    TElem* data_;
    DeviceType device_;
    Vec<TDim, TIdx> extent_;
  };

  /// A view whose copies own its memory together.
  template <class TDev, class TElem, class TDim, class TIdx>
  class Buffer : public ViewPlainPtr<TDev, TElem, TDim, TIdx> {
  public:
    /// `memory` points to the first element.
    Buffer(TDev const& device, std::shared_ptr<void> memory, Vec<TDim, TIdx> const& extent)
        : ViewPlainPtr<TDev, TElem, TDim, TIdx>(static_cast<TElem*>(memory.get()), device, extent),
          memory_(std::move(memory)) {}
    template <class Deleter>
    Buffer(TDev const& device, TElem* data, Deleter deleter, Vec<TDim, TIdx> const& extent)
        : Buffer(device, std::shared_ptr<void>(data, std::move(deleter)), extent) {}

  private:
    std::shared_ptr<void> memory_;
  };

  template <class TDev, class TElem, class TDim, class TIdx>
  using Buf = Buffer<Dev<TDev>, TElem, TDim, TIdx>;
  template <class TElem, class TDim, class TIdx>
  using BufCpu = Buffer<DevCpu, TElem, TDim, TIdx>;

  /// Holds a copy of a view or a buffer, and lets it be read.
  template <class TView>
  class ViewConst {
  public:
    using DeviceType = Dev<TView>;
    using DimType = Dim<TView>;
    using IdxType = Idx<TView>;
    using value_type = typename TView::value_type const;

    ViewConst(TView view) : view_(std::move(view)) {}

    DeviceType device() const { return view_.device(); }
    auto extents() const { return view_.extents(); }
    std::size_t size() const { return view_.size(); }
    value_type* data() const { return view_.data(); }
    value_type* begin() const { return view_.begin(); }
    value_type* end() const { return view_.end(); }
    value_type& operator*() const { return *view_; }
    value_type* operator->() const { return &*view_; }
    value_type& operator[](Vec<DimType, IdxType> const& index) const {
      if constexpr (DimType::value == 1)
        return view_[index[0]];
      else
        return view_[index];
    }

  private:
    TView view_;
  };

  namespace detail {
    template <class T>
    inline constexpr bool isContainer = false;
    template <class T, class Allocator>
    inline constexpr bool isContainer<std::vector<T, Allocator>> = true;
    template <class T, std::size_t N>
    inline constexpr bool isContainer<std::array<T, N>> = true;
    template <class T, std::size_t N>
    inline constexpr bool isContainer<std::span<T, N>> = true;

    template <class T>
    concept Container = isContainer<std::remove_cvref_t<T>>;
    /// Also a layout's column, which does not say on which device it is.
    template <class T>
    concept Elements = requires(T& elements) { elements.data(), elements.size(); };
    template <class T>
    concept View = Container<T> || requires(T const& view) { view.extents(), view.device(), view.data(); };

    /// An extent as users give it: a Vec, or one number.
    template <class TDim, class TIdx>
    Vec<TDim, TIdx> asVec(Vec<TDim, TIdx> const& extent) {
      return extent;
    }
    template <class Number>
      requires std::is_integral_v<Number> || std::is_enum_v<Number>
    auto asVec(Number extent) {
      return Vec<DimInt<1>, decltype(+extent)>(extent);
    }
  }  // namespace detail

  namespace trait {
    template <::alpaka::detail::Container T>
    struct DevType<T, void> {
      using type = DevCpu;
    };
  }  // namespace trait

  template <class TView>
  using Elem = std::remove_pointer_t<decltype(std::declval<std::remove_cvref_t<TView>&>().data())>;

  template <detail::Container TView>
  DevCpu getDev(TView const&) {
    return DevCpu();
  }

  template <detail::View TView>
  auto* getPtrNative(TView&& view) {
    return view.data();
  }

  template <detail::View TView>
  auto getExtents(TView const& view) {
    if constexpr (detail::Container<TView>)
      return detail::asVec(view.size());
    else
      return view.extents();
  }

  template <detail::View TView>
  auto getExtentProduct(TView const& view) {
    return getExtents(view).prod();
  }

  template <detail::View TView>
  auto getWidth(TView const& view) {
    if constexpr (decltype(getExtents(view))::size() == 0)
      return getExtentProduct(view);
    else
      return getExtents(view).x();
  }

  template <concepts::Device TDev, class TElem, class TExtent>
  auto createView(TDev const& device, TElem* data, TExtent const& extent) {
    using Extent = decltype(detail::asVec(extent));
    return ViewPlainPtr<TDev, TElem, Dim<Extent>, Idx<Extent>>(data, device, detail::asVec(extent));
  }

  template <concepts::Device TDev, detail::Elements TElements, class TExtent>
  auto createView(TDev const& device, TElements&& elements, TExtent const& extent) {
    return createView(device, elements.data(), extent);
  }

  template <concepts::Device TDev, detail::Elements TElements>
  auto createView(TDev const& device, TElements&& elements) {
    return createView(device, elements.data(), elements.size());
  }

}  // namespace alpaka
