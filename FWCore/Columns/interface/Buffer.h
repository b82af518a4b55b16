#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

/// For a loop over a whole column: it is also compiled for AVX2, and chosen when the library is loaded. A sanitizer is
/// not ready by then.
#if defined(__SANITIZE_THREAD__) || defined(__SANITIZE_ADDRESS__) || defined(__clang__)
#define SEPTUM_WIDE_VECTORS
#else
#define SEPTUM_WIDE_VECTORS [[gnu::target_clones("avx2", "default")]]
#endif

namespace septum::internal {

  /// A vector of plain values that does not clear its new room, which a decoder is about to fill anyway.
  template <class T>
    requires std::is_trivially_copyable_v<T>
  class Buffer {
  public:
    T* data() { return values_.get(); }
    T const* data() const { return values_.get(); }
    std::size_t size() const { return size_; }
    T const& operator[](std::size_t index) const { return values_[index]; }
    T const& back() const { return values_[size_ - 1]; }

    /// Returns the first of `count` more values.
    T* grow(std::size_t count) {
      if (count > capacity_ - size_ || !values_) [[unlikely]]
        reserve(std::max(size_ + count + count / 8, 2 * capacity_));
      return data() + std::exchange(size_, size_ + count);
    }

    /// Forgets the values, and returns room for `count` new ones.
    T* renew(std::size_t count) {
      size_ = 0;
      return grow(count);
    }

    void truncate(std::size_t size) { size_ = size; }

  private:
    void reserve(std::size_t capacity) {
      auto larger = std::make_unique_for_overwrite<T[]>(capacity);
      std::copy_n(data(), size_, larger.get());
      values_ = std::move(larger);
      capacity_ = capacity;
    }

    std::unique_ptr<T[]> values_;
    std::size_t size_ = 0, capacity_ = 0;
  };

}  // namespace septum::internal
