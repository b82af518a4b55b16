#pragma once

#include <cstdint>

// The binary interface by which array libraries pass each other memory: DLPack 1.0, and its form without a version.
namespace septum::internal::dlpack {

  enum class DeviceKind : std::int32_t { cpu = 1, cuda = 2, rocm = 10 };
  enum class NumberKind : std::uint8_t { signedInteger = 0, unsignedInteger = 1, floating = 2, boolean = 6 };

  struct Tensor {
    void* data;
    DeviceKind deviceKind;
    std::int32_t deviceIndex;
    std::int32_t dimensions;
    NumberKind numberKind;
    std::uint8_t bits;
    std::uint16_t lanes;
    std::int64_t* shape;
    /// In numbers. Null if they lie row after row.
    std::int64_t* strides;
    std::uint64_t byteOffset;
  };

  struct Unversioned {
    static constexpr char const* capsuleName = "dltensor";

    Tensor tensor;
    void* owner;
    void (*release)(Unversioned*);
  };

  struct Versioned {
    static constexpr char const* capsuleName = "dltensor_versioned";

    std::uint32_t majorVersion = 1, minorVersion = 0;
    void* owner;
    void (*release)(Versioned*);
    std::uint64_t flags;
    Tensor tensor;
  };

  static_assert(sizeof(Unversioned) == 64 && sizeof(Versioned) == 80);

}  // namespace septum::internal::dlpack
