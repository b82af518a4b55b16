#pragma once

#include <cstdint>
#include <stdexcept>
#include <utility>

#include "FWCore/RootIO/plugins/Readers.h"

namespace septum::internal {

  /// Takes big-endian numbers off the front of a streamed object.
  struct StreamedBytes {
    static constexpr std::uint64_t sizeFlag = 0x4000'0000;

    std::uint64_t take(std::size_t size) {
      std::uint64_t number = 0;
      for (std::byte const byte : skip(size))
        number = number << 8 | std::to_integer<unsigned>(byte);
      return number;
    }

    Bytes skip(std::size_t size) {
      if (size > left.size())
        throw std::runtime_error("the record ends early");
      return std::exchange(left, left.subspan(size)).first(size);
    }

    /// Of the object that starts here.
    std::size_t takeSize() {
      auto const word = take(4);
      if ((word & sizeFlag) == 0)
        throw std::runtime_error("the record has no size");
      return word & ~sizeFlag;
    }

    Bytes left;
  };

}  // namespace septum::internal
