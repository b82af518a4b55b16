#pragma once

// What the macros for layouts and for blocks both expand to. Users name their items freely, so every name of ours that
// could meet one of theirs begins with `septum`.

#include "HeterogeneousCore/SoA/interface/detail/EachItem.h"
#include "HeterogeneousCore/SoA/interface/detail/Shape.h"

namespace septum::internal::soa {
  constexpr bool areUsed(auto const&...) { return true; }
}  // namespace septum::internal::soa

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
// clang-format off

#define SEPTUM_DETAIL_SOA_FUNCTION SOA_HOST_DEVICE SOA_INLINE

/// nvcc warns of unused constants in an unnamed namespace, even of those that are [[maybe_unused]].
#define SEPTUM_DETAIL_SOA_USE(...) static_assert(::septum::internal::soa::areUsed(__VA_ARGS__));

#define SEPTUM_DETAIL_SOA_ITEM_TYPE(ifData, ifInRows, text, name, ...) ifData(using SeptumItem_##name = __VA_ARGS__;)
#define SEPTUM_DETAIL_SOA_POSITION(ifData, ifInRows, text, name, ...) ifData(septumAt_##name,)
#define SEPTUM_DETAIL_SOA_LISTED(ifData, ifInRows, text, name, ...) ifData(, SeptumItem_##name)
#define SEPTUM_DETAIL_SOA_NAME(ifData, ifInRows, text, name, ...) ifData(#name,)
#define SEPTUM_DETAIL_SOA_VIEW_METHODS(ifData, ifInRows, text, name, ...) text(DROP, DROP, KEEP, DROP)(__VA_ARGS__)
#define SEPTUM_DETAIL_SOA_CONST_VIEW_METHODS(ifData, ifInRows, text, name, ...) \
  text(DROP, DROP, DROP, KEEP)(__VA_ARGS__)

/// The layout's own members. It must also declare `SeptumMetadata<Base>`.
#define SEPTUM_DETAIL_SOA_LAYOUT_MEMBERS(Name, ...)                                                          \
  SEPTUM_DETAIL_SOA_REFUSE_MORE(__VA_ARGS__)                                                                 \
  using size_type = ::cms::soa::size_type;                                                                   \
  using byte_size_type = ::cms::soa::byte_size_type;                                                         \
  static constexpr byte_size_type alignment = ALIGNMENT;                                                     \
  static constexpr bool alignmentEnforcement = ENFORCED;                                                     \
                                                                                                             \
  SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_ITEM_TYPE, __VA_ARGS__)                                           \
  enum : ::std::size_t { SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_POSITION, __VA_ARGS__) };                  \
  using SeptumShape =                                                                                        \
      ::septum::internal::soa::Shape<void SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_LISTED, __VA_ARGS__)>;    \
  static constexpr char const* septumName() { return #Name; }                                                \
  static constexpr char const* septumNames[SeptumShape::itemCount] = {                                       \
      SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_NAME, __VA_ARGS__)};                                          \
  SEPTUM_DETAIL_SOA_USE(alignment, alignmentEnforcement, septumNames)                                        \
  ::septum::internal::soa::Extent<SeptumShape> septumExtent;                                                 \
                                                                                                             \
  Name() = default;                                                                                          \
  SOA_HOST_DEVICE Name(::std::byte* septumStart, typename SeptumShape::Size septumSize)                      \
      : septumExtent(septumStart, SeptumShape::sizesIn(septumSize), ENFORCED ? ALIGNMENT : 1) {}             \
  SOA_HOST_DEVICE static constexpr byte_size_type computeDataSize(typename SeptumShape::Size septumSize) {   \
    return SeptumShape::bytes(SeptumShape::sizesIn(septumSize));                                             \
  }                                                                                                          \
  template <class SeptumChar, class SeptumTraits>                                                            \
  friend ::std::basic_ostream<SeptumChar, SeptumTraits>& operator<<(                                         \
      ::std::basic_ostream<SeptumChar, SeptumTraits>& septumOut, Name const& septumLayout) {                 \
    return ::septum::internal::soa::print(septumOut, septumLayout);                                          \
  }                                                                                                          \
                                                                                                             \
  template <class>                                                                                           \
  struct SeptumMetadata;                                                                                     \
  template <bool septumIsConst>                                                                              \
  using SeptumViewMetadata = SeptumMetadata<::septum::internal::soa::ViewMetadata<SeptumShape, septumIsConst>>; \
  using Metadata = SeptumMetadata<::septum::internal::soa::LayoutMetadata<Name>>;                            \
  SOA_HOST_DEVICE Metadata metadata() const { return {{{septumExtent.places()}}}; }

#define SEPTUM_DETAIL_SOA_VARIANT \
  template <::std::size_t septumAlignment, bool septumEnforced, bool septumRestrict, int septumChecking>
#define SEPTUM_DETAIL_SOA_THIS_VARIANT septumAlignment, septumEnforced, septumRestrict, septumChecking

/// The views. The first two arguments are the members that a kind of layout adds to each, in parentheses.
#define SEPTUM_DETAIL_SOA_VIEWS(Name, constMembers, members)                                                       \
  SEPTUM_DETAIL_SOA_VARIANT                                                                                        \
  struct ConstViewTemplateFreeParams {                                                                             \
    using size_type = ::cms::soa::size_type;                                                                       \
    using byte_size_type = ::cms::soa::byte_size_type;                                                             \
    using Metadata = SeptumViewMetadata<true>;                                                                     \
                                                                                                                   \
    ConstViewTemplateFreeParams() = default;                                                                       \
    SOA_HOST_DEVICE ConstViewTemplateFreeParams(Name const& septumLayout)                                          \
        : septumPlaces_(septumLayout.septumExtent.places()) {}                                                     \
    SEPTUM_DETAIL_SOA_FUNCTION ConstViewTemplateFreeParams(::septum::internal::soa::FromPlaces,                    \
                                                           typename SeptumShape::Places const& septumPlaces)       \
        : septumPlaces_(SeptumShape::within(septumPlaces)) {}                                                      \
    template <::std::size_t septumA, bool septumE, bool septumR, int septumC>                                      \
    SOA_HOST_DEVICE ConstViewTemplateFreeParams(                                                                   \
        ConstViewTemplateFreeParams<septumA, septumE, septumR, septumC> const& septumOther)                        \
        : septumPlaces_(::septum::internal::soa::Access::placesOf(septumOther)) {}                                 \
                                                                                                                   \
    SEPTUM_DETAIL_SOA_FUNCTION Metadata metadata() const { return {{SeptumShape::within(septumPlaces_)}}; }        \
    template <class SeptumNever = void>                                                                            \
    void records() const {                                                                                         \
      static_assert(!::std::is_void_v<SeptumNever>,                                                                \
                    "Septum has no records(), and no views over several layouts: pass each layout's own view");    \
    }                                                                                                              \
    SEPTUM_DETAIL_SOA_KEEP constMembers                                                                            \
                                                                                                                   \
  protected:                                                                                                       \
    friend struct ::septum::internal::soa::Access;                                                                 \
    typename SeptumShape::Places septumPlaces_;                                                                    \
  };                                                                                                               \
                                                                                                                   \
  SEPTUM_DETAIL_SOA_VARIANT                                                                                        \
  struct ViewTemplateFreeParams : ConstViewTemplateFreeParams<SEPTUM_DETAIL_SOA_THIS_VARIANT> {                    \
  private:                                                                                                         \
    using SeptumBase = ConstViewTemplateFreeParams<SEPTUM_DETAIL_SOA_THIS_VARIANT>;                                \
                                                                                                                   \
  public:                                                                                                          \
    using Metadata = SeptumViewMetadata<false>;                                                                    \
                                                                                                                   \
    ViewTemplateFreeParams() = default;                                                                            \
    SOA_HOST_DEVICE ViewTemplateFreeParams(Name const& septumLayout) : SeptumBase(septumLayout) {}                 \
    SEPTUM_DETAIL_SOA_FUNCTION ViewTemplateFreeParams(::septum::internal::soa::FromPlaces septumMark,              \
                                                      typename SeptumShape::Places const& septumPlaces)            \
        : SeptumBase(septumMark, septumPlaces) {}                                                                  \
    template <::std::size_t septumA, bool septumE, bool septumR, int septumC>                                      \
    SOA_HOST_DEVICE ViewTemplateFreeParams(                                                                        \
        ViewTemplateFreeParams<septumA, septumE, septumR, septumC> const& septumOther)                             \
        : SeptumBase({}, ::septum::internal::soa::Access::placesOf(septumOther)) {}                                \
                                                                                                                   \
    using SeptumBase::metadata;                                                                                    \
    SEPTUM_DETAIL_SOA_FUNCTION Metadata metadata() { return {{SeptumShape::within(this->septumPlaces_)}}; }        \
    SEPTUM_DETAIL_SOA_KEEP members                                                                                 \
  };                                                                                                               \
                                                                                                                   \
  template <bool septumRestrict = ::cms::soa::RestrictQualify::Default,                                            \
            int septumChecking = ::cms::soa::RangeChecking::Default>                                               \
  using ConstViewTemplate = ConstViewTemplateFreeParams<ALIGNMENT, ENFORCED, septumRestrict, septumChecking>;      \
  template <bool septumRestrict = ::cms::soa::RestrictQualify::Default,                                            \
            int septumChecking = ::cms::soa::RangeChecking::Default>                                               \
  using ViewTemplate = ViewTemplateFreeParams<ALIGNMENT, ENFORCED, septumRestrict, septumChecking>;                \
  using ConstView = ConstViewTemplate<>;                                                                           \
  using View = ViewTemplate<>;

// clang-format on
// NOLINTEND(bugprone-macro-parentheses)

#define SOA_VIEW_METHODS(...) SEPTUM_DETAIL_SOA_METHODS(VIEW, __VA_ARGS__)
#define SOA_CONST_VIEW_METHODS(...) SEPTUM_DETAIL_SOA_METHODS(CONST_VIEW, __VA_ARGS__)
