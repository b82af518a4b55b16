#pragma once

// What only GENERATE_SOA_BLOCKS expands to: the accessors of blocks.

#include "HeterogeneousCore/SoA/interface/detail/CommonMembers.h"

namespace septum::internal::soa {

  template <class View, class Block, class Whole, std::size_t position>
  SOA_HOST_DEVICE SOA_INLINE View viewOfBlock(typename Whole::Places const& places) {
    constexpr auto start = Whole::startOf(position);
    return {FromPlaces(), Block::template within<start.block, start.address>(places)};
  }

  template <class Block, class Whole, std::size_t position>
  SOA_HOST_DEVICE typename Block::Layout layoutOfBlock(Extent<Whole> const& extent) {
    constexpr auto start = Whole::startOf(position);
    return {static_cast<std::byte*>(extent.places().addresses[start.address]),
            Block::sizeOf(extent.sizes + start.block)};
  }

}  // namespace septum::internal::soa

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and names
// clang-format off

#define SEPTUM_DETAIL_SOA_BLOCK_LAYOUT(ifData, ifInRows, text, name, ...) ifData(                                \
  SOA_HOST_DEVICE auto name() const {                                                                            \
    return ::septum::internal::soa::layoutOfBlock<SeptumItem_##name, SeptumShape, septumAt_##name>(septumExtent); \
  })

#define SEPTUM_DETAIL_SOA_BLOCK_VIEW(name, View, constness)                                                        \
  SEPTUM_DETAIL_SOA_FUNCTION auto name() constness                                                                 \
      -> typename SeptumItem_##name::Layout::template View<SEPTUM_DETAIL_SOA_THIS_VARIANT> constness {             \
    using SeptumView = typename SeptumItem_##name::Layout::template View<SEPTUM_DETAIL_SOA_THIS_VARIANT>;          \
    return ::septum::internal::soa::viewOfBlock<SeptumView, SeptumItem_##name, SeptumShape, septumAt_##name>(      \
        this->septumPlaces_);                                                                                      \
  }
#define SEPTUM_DETAIL_SOA_BLOCK_READER(ifData, ifInRows, text, name, ...) \
  ifData(SEPTUM_DETAIL_SOA_BLOCK_VIEW(name, ConstViewTemplateFreeParams, const))
#define SEPTUM_DETAIL_SOA_BLOCK_WRITER(ifData, ifInRows, text, name, ...) \
  ifData(using SeptumBase::name; SEPTUM_DETAIL_SOA_BLOCK_VIEW(name, ViewTemplateFreeParams, ))

#define SEPTUM_DETAIL_SOA_BLOCK_MEMBERS(Name, ...)                                                     \
  template <class SeptumBase>                                                                          \
  struct SeptumMetadata : SeptumBase {};                                                               \
  SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_BLOCK_LAYOUT, __VA_ARGS__)                                  \
  SEPTUM_DETAIL_SOA_VIEWS(Name,                                                                        \
                          (SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_BLOCK_READER, __VA_ARGS__)         \
                           SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_CONST_VIEW_METHODS, __VA_ARGS__)), \
                          (SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_BLOCK_WRITER, __VA_ARGS__)         \
                           SEPTUM_DETAIL_SOA_EACH(SEPTUM_DETAIL_SOA_VIEW_METHODS, __VA_ARGS__)))

// clang-format on
// NOLINTEND(bugprone-macro-parentheses)
