#pragma once

#include <cstddef>
#include <cstdint>

#include "FWCore/Framework/interface/detail/TypeStructure.h"

// Values that lie in a buffer outside their product, as those of portable collections and objects do.
namespace septum::internal {

  struct LayoutItem {
    enum class Kind : char { Column, Scalar, Matrix, Block };

    Kind kind;
    /// Empty for a value that stands for the whole.
    char const* name;
    /// Of a row, a scalar or a coefficient.
    TypeStructure const* value = nullptr;
    std::size_t coefficients = 0;
    /// A block has either blocks, or else a size and items of the other kinds.
    LayoutItem const* items = nullptr;
    std::size_t itemCount = 0;
  };

  /// The size of each innermost block, and the address of each item of those. Addresses are null if there is no buffer.
  struct LayoutPlaces {
    std::int32_t const* sizes;
    void* const* addresses;
  };

  /// A `Class` whose `info` is that of this struct.
  struct LayoutStructure : TypeStructure {
    LayoutItem whole;
    /// 0 for an object, which has no size.
    std::size_t blocks;
    /// What each coefficient's column is padded to.
    std::size_t alignment;
    LayoutPlaces (*locate)(void const* product);
    /// Gives the product a buffer for these sizes, with every byte 0.
    void (*allocate)(void* product, std::int32_t const* sizes);

    static LayoutStructure const* of(TypeStructure const& structure) {
      bool const isOne = structure.kind == Kind::Class && *structure.info == typeid(LayoutStructure);
      return isOne ? static_cast<LayoutStructure const*>(&structure) : nullptr;
    }
  };

}  // namespace septum::internal
