#pragma once

// The second form of a kernel that is one grid-stride loop, which septum.hiprewrite adds.
//
// Thread by thread, such a loop touches one element of each cache line. So the kernel is first called once for a run of
// blocks, and takes the indices of all their threads, one stride after another.
//
// The threads then share one set of variables, which a reference may change where the rewrite cannot see it. So they
// are compared after each iteration, and from the first change on the threads finish one by one. Where nothing can
// change them, the compiler drops all that.

#include <cstddef>
#include <limits>
#include <type_traits>

#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/ThreadState.h"

namespace septum::internal {
  template <class T>
  inline constexpr bool isNumberOrPointer = !std::is_class_v<T> && !std::is_union_v<T> && !std::is_array_v<T>;

  /// Whether stateOf() shows each change to a variable or to a member of it, and at little cost.
  template <class Variable, class Declared, class Part>
  inline constexpr bool isWatchable =
      !std::is_reference_v<Variable> && !std::is_reference_v<Declared> &&
      (isNumberOrPointer<Part> || (std::is_const_v<Part> && std::is_trivially_copyable_v<Part>));

  /// A constructor could give each thread another value.
  template <class Local>
  inline constexpr bool hasNoConstructor = isNumberOrPointer<Local> || std::is_aggregate_v<Local>;

  template <auto>
  struct Constant;

  /// Only a type without `mutable` members, at any depth, can be that of a template's argument.
  template <class T>
  concept NothingMutable = requires { typename std::void_t<Constant<T{}>>; };

  // Words that fit exactly, or the compiler cannot see that two copies are equal.
  template <size_t size>
  using Word = std::conditional_t<size % 4 == 0,
                                  std::conditional_t<size % 8 == 0, size_t, unsigned>,
                                  std::conditional_t<size % 2 == 0, short, char>>;

  template <size_t size>
  struct Words {
    bool operator==(Words const&) const = default;
    Word<size> words[size / sizeof(Word<size>)];
  };

  template <class T>
  using Bits = std::conditional_t<sizeof(T) == sizeof(Word<sizeof(T)>), Word<sizeof(T)>, Words<sizeof(T)>>;

  template <class T>
  Bits<T> bitsOf(T const& value) {
    Bits<T> bits;
    __builtin_memcpy(&bits, (void const*)__builtin_addressof(value), sizeof(T));
    return bits;
  }

  /// What to compare, of a part that isWatchable.
  template <class T>
  auto stateOf(T const& part) {
    if constexpr (!isNumberOrPointer<T> && NothingMutable<std::remove_all_extents_t<T>>) {
      return 0;
    } else {
      return bitsOf(part);
    }
  }

  /// The value with which each thread starts. It is copied in words: memcmp would keep the variable out of registers.
  template <class T>
  class Initial {
  public:
    explicit Initial(T& variable) : bits_(bitsOf(variable)) {}

    void restore(T& variable) const {
      // A constant is written only if it has changed, and so has a mutable member.
      if (!std::is_const_v<T> || bitsOf(variable) != bits_) {
        __builtin_memcpy((void*)__builtin_addressof(variable), &bits_, sizeof(T));
      }
    }

  private:
    Bits<T> bits_;
  };

  template <class Index>
  class Sweep {
  public:
    /// It declines, and is empty, if the loop as written could overflow. The threads are then run one by one.
    template <class Limit>
    Sweep(Index start, Limit const& limit, bool isWatched) : next_(start) {
      if constexpr (std::is_integral_v<Limit>) {
        constexpr size_t largest = std::numeric_limits<std::make_signed_t<Index>>::max();
        if (isWatched && stride_ <= std::numeric_limits<int>::max() &&
            static_cast<size_t>(limit) <= largest - stride_) {
          limit_ = limit;
          blocksToSweep = 0;
        }
      }
    }

    /// Moves to the next run of consecutive indices, if there is one.
    bool next() {
      first_ = next_;
      next_ += stride_;
      return first_ < limit_;
    }

    Index first() const { return static_cast<Index>(first_); }
    Index end() const { return static_cast<Index>(first_ + width_ < limit_ ? first_ + width_ : limit_); }

    size_t threads() const { return width_; }

    /// The next index of the thread that comes so many after the one at `index`, going round.
    Index resumeAt(Index index, size_t later) const {
      size_t const next = static_cast<size_t>(index) + later;
      return static_cast<Index>(next < first_ + width_ ? next : next - width_ + stride_);
    }

  private:
    size_t const stride_ = size_t{gridDim.x} * blockDim.x;
    size_t const width_ = size_t{blocksToSweep} * blockDim.x;
    size_t limit_ = 0;
    size_t first_ = 0;
    size_t next_;
  };
}  // namespace septum::internal
