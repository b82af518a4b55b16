#include "HeterogeneousCore/PythonModules/plugins/CopyArray.h"
#include "HeterogeneousCore/Device/interface/Grid.h"
#include "HeterogeneousCore/HIPRuntime/interface/Elements.h"
#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal {

  namespace {
    template <class T>
    __device__ T at(char const* place) {
      return *reinterpret_cast<T const*>(place);
    }

    /// With its sign extended.
    __device__ std::int64_t integerAt(char const* place, Number type) {
      switch (type) {
        case Number::Bool:
          return at<std::uint8_t>(place) != 0;
        case Number::Int8:
          return at<std::int8_t>(place);
        case Number::UInt8:
          return at<std::uint8_t>(place);
        case Number::Int16:
          return at<std::int16_t>(place);
        case Number::UInt16:
          return at<std::uint16_t>(place);
        case Number::Int32:
          return at<std::int32_t>(place);
        case Number::UInt32:
          return at<std::uint32_t>(place);
        default:
          return at<std::int64_t>(place);
      }
    }

    __device__ double realAt(char const* place, Number type) {
      if (type == Number::Float)
        return at<float>(place);
      return type == Number::Double ? at<double>(place) : static_cast<double>(integerAt(place, type));
    }

    template <class T>
    __global__ void packNumbers(T* to, StridedArray from) {
      for (auto const row : elements(from.rows))
        for (std::size_t index = 0; index < from.numbersInRow; ++index) {
          char const* const place =
              from.data + std::ptrdiff_t(row) * from.rowStep + std::ptrdiff_t(index) * from.numberStep;
          if constexpr (std::is_floating_point_v<T>)
            to[row * from.numbersInRow + index] = static_cast<T>(realAt(place, from.type));
          else
            to[row * from.numbersInRow + index] = static_cast<T>(integerAt(place, from.type));
        }
    }

    template <class T>
    void pack(hipStream_t stream, void* to, StridedArray from) {
      device::Grid const grid = device::Grid::over(from.rows);
      auto* typed = static_cast<T*>(to);
      void* arguments[] = {static_cast<void*>(&typed), &from};
      void (*const kernel)(T*, StridedArray) = packNumbers<T>;
      hipCheck(hipLaunchKernel(reinterpret_cast<void const*>(kernel), grid.blocks, grid.threads, arguments, 0, stream));
    }
  }  // namespace

  StridedArray StridedArray::packed(void const* data, Number type, std::size_t rows, std::size_t numbersInRow) {
    auto const size = static_cast<std::ptrdiff_t>(sizeOf(type));
    return {static_cast<char const*>(data), type, rows, numbersInRow, size * std::ptrdiff_t(numbersInRow), size};
  }

  void copyArray(hipStream_t stream, void* to, Number type, StridedArray const& from) {
    std::size_t const size = sizeOf(type), rowSize = size * from.numbersInRow;
    if (from.rows * rowSize == 0)
      return;
    // Integers of one size are alike here: only their low bytes are kept.
    if (type == from.type && from.rowStep == std::ptrdiff_t(rowSize) && from.numberStep == std::ptrdiff_t(size))
      hipCheck(hipMemcpyAsync(to, from.data, from.rows * rowSize, hipMemcpyDefault, stream));
    else if (type == Number::Float)
      pack<float>(stream, to, from);
    else if (type == Number::Double)
      pack<double>(stream, to, from);
    else if (size == 1)
      pack<std::uint8_t>(stream, to, from);
    else if (size == 2)
      pack<std::uint16_t>(stream, to, from);
    else if (size == 4)
      pack<std::uint32_t>(stream, to, from);
    else
      pack<std::uint64_t>(stream, to, from);
  }

}  // namespace septum::internal
