#pragma once

// Packages count on getting these.
#include <cassert>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <memory>

#include "HeterogeneousCore/SoA/interface/Common.h"
#include "HeterogeneousCore/SoA/interface/detail/LayoutMembers.h"

/// Declares the class template `Name`, which says how columns and scalars lie in one buffer, and its views:
///
///     GENERATE_SOA_LAYOUT(HitLayout, SOA_COLUMN(float, x), SOA_COLUMN(int, layer), SOA_SCALAR(float, threshold))
///     using Hits = HitLayout<>;
///     Hits::View hits{Hits(buffer, count)};
///     hits[0] = {1.5f, 2};
#define GENERATE_SOA_LAYOUT(Name, ...)                                                     \
  template <::std::size_t ALIGNMENT = ::cms::soa::CacheLineSize::defaultSize,              \
            bool ENFORCED = ::cms::soa::AlignmentEnforcement::relaxed>                     \
  struct Name {                                                                            \
    SEPTUM_DETAIL_SOA_LAYOUT_MEMBERS(Name, __VA_ARGS__)                                    \
    static_assert(!SeptumShape::hasBlocks, "SOA_BLOCK is an item of GENERATE_SOA_BLOCKS"); \
    SEPTUM_DETAIL_SOA_COLUMN_MEMBERS(Name, __VA_ARGS__)                                    \
  };

/// A value for each row.
#define SOA_COLUMN(Type, name) SEPTUM_DETAIL_SOA_DATA(KEEP, name, ::septum::internal::soa::Column<Type, ALIGNMENT>)

/// One value, which lies in the buffer too.
#define SOA_SCALAR(Type, name) SEPTUM_DETAIL_SOA_DATA(DROP, name, ::septum::internal::soa::Scalar<Type, ALIGNMENT>)

/// An Eigen matrix of fixed size for each row, with a column for each coefficient. Include Eigen first.
#define SOA_EIGEN_COLUMN(Matrix, name)                                                               \
  SEPTUM_DETAIL_SOA_DATA(                                                                            \
      KEEP, name,                                                                                    \
      ::septum::internal::soa::MatrixColumn<Matrix, ::Eigen::Map<Matrix, 0, ::Eigen::InnerStride<>>, \
                                            ::Eigen::Map<Matrix const, 0, ::Eigen::InnerStride<>>,   \
                                            ::Eigen::InnerStride<>, ALIGNMENT>)

/// Member functions for the rows that can be written.
#define SOA_ELEMENT_METHODS(...) SEPTUM_DETAIL_SOA_METHODS(ROW, __VA_ARGS__)

/// Member functions for rows of both kinds.
#define SOA_CONST_ELEMENT_METHODS(...) SEPTUM_DETAIL_SOA_METHODS(CONST_ROW, __VA_ARGS__)

#define GENERATE_SOA_VIEW(...) \
  static_assert(false, "Septum has no views over several layouts: pass each layout's own View or ConstView");
#define GENERATE_SOA_CONST_VIEW GENERATE_SOA_VIEW
