#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <type_traits>
#include <utility>

#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum {

  enum class Memory { device, pinnedHost };

  // Owns an uninitialised array. Allocating and freeing are slow and may wait for the whole device, so keep a buffer
  // from event to event. It must outlive the work queued on it.
  template <class T, Memory where>
    requires std::is_trivially_copyable_v<T>
  class Buffer {
  public:
    Buffer() = default;
    explicit Buffer(std::size_t size) : data_(allocate(size)), size_(size) {}
    Buffer(Buffer&& other) noexcept : data_(std::move(other.data_)), size_(std::exchange(other.size_, 0)) {}
    Buffer& operator=(Buffer&& other) noexcept {
      data_ = std::move(other.data_);
      size_ = std::exchange(other.size_, 0);
      return *this;
    }

    T* data() { return data_.get(); }
    T const* data() const { return data_.get(); }
    std::size_t size() const { return size_; }
    std::size_t bytes() const { return size_ * sizeof(T); }

    std::span<T> span()
      requires(where == Memory::pinnedHost)
    {
      return {data(), size_};
    }
    std::span<T const> span() const
      requires(where == Memory::pinnedHost)
    {
      return {data(), size_};
    }

    // Makes room for at least `size` elements. If it has to grow, it at least doubles and loses its contents.
    void ensureSize(std::size_t size) {
      if (size > size_) {
        auto const grown = size > 2 * size_ ? size : 2 * size_;
        *this = Buffer();  // First, so that the old and the new array need not fit together.
        *this = Buffer(grown);
      }
    }

  private:
    struct Free {
      // A failure here repeats an earlier one, which has been reported.
      void operator()(T* data) const { static_cast<void>(where == Memory::device ? hipFree(data) : hipHostFree(data)); }
    };

    static T* allocate(std::size_t size) {
      if (size > SIZE_MAX / sizeof(T)) {
        throw std::bad_array_new_length();
      }
      void* data = nullptr;
      if (auto const bytes = size * sizeof(T); bytes > 0) {
        auto const result =
            where == Memory::device ? hipMalloc(&data, bytes) : hipHostMalloc(&data, bytes, hipHostMallocDefault);
        if (result != hipSuccess) {
          static_cast<void>(hipGetLastError());  // Or the thread's next launch would seem to have failed.
          cms::rocm::hipCheck_(__FILE__, __LINE__, where == Memory::device ? "hipMalloc" : "hipHostMalloc", result,
                               std::to_string(bytes) + " bytes were wanted");
        }
      }
      return static_cast<T*>(data);
    }

    std::unique_ptr<T, Free> data_;
    std::size_t size_ = 0;
  };

  template <class T>
  using DeviceBuffer = Buffer<T, Memory::device>;

  // Host memory that hipMemcpyAsync can read and write without blocking.
  template <class T>
  using PinnedBuffer = Buffer<T, Memory::pinnedHost>;

}  // namespace septum
