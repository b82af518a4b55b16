#pragma once

#include "HeterogeneousCore/SoA/interface/Layout.h"
#include "HeterogeneousCore/SoA/interface/detail/BlockMembers.h"

/// Declares the class template `Name`: several layouts in one buffer, each with a size of its own.
///
///     GENERATE_SOA_BLOCKS(GraphLayout, SOA_BLOCK(nodes, NodeLayout), SOA_BLOCK(edges, EdgeLayout))
///
/// A block may itself be made of blocks, and then takes a size for each of those.
#define GENERATE_SOA_BLOCKS(Name, ...)                                                      \
  template <::std::size_t ALIGNMENT = ::cms::soa::CacheLineSize::defaultSize,               \
            bool ENFORCED = ::cms::soa::AlignmentEnforcement::relaxed>                      \
  struct Name {                                                                             \
    SEPTUM_DETAIL_SOA_LAYOUT_MEMBERS(Name, __VA_ARGS__)                                     \
    static_assert(SeptumShape::hasOnlyBlocks, "GENERATE_SOA_BLOCKS takes SOA_BLOCK items"); \
    static constexpr size_type blocksNumber = SeptumShape::blocks;                          \
    SEPTUM_DETAIL_SOA_USE(blocksNumber)                                                     \
    SEPTUM_DETAIL_SOA_BLOCK_MEMBERS(Name, __VA_ARGS__)                                      \
  };

/// `Layout` is the name of a template, without `<>`.
#define SOA_BLOCK(name, Layout) \
  SEPTUM_DETAIL_SOA_DATA(DROP, name, ::septum::internal::soa::Block<Layout<ALIGNMENT, ENFORCED>>)
