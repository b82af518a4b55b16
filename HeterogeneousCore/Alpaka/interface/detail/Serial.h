#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <type_traits>

#include "HeterogeneousCore/Alpaka/interface/detail/Atomics.h"
#include "HeterogeneousCore/Alpaka/interface/detail/Host.h"
#include "HeterogeneousCore/Alpaka/interface/detail/InKernel.h"
#include "HeterogeneousCore/Alpaka/interface/detail/Launch.h"

namespace alpaka {

  namespace detail {
    /// A block has one thread, and a grid's blocks run in turn. Only other grids can run meanwhile.
    struct SerialThread : AcceleratorKind {
      using LaneMask = std::uint32_t;

      /// Any amount works. Code that sizes its work by this gets a GPU's.
      static constexpr std::size_t usualSharedBytes = 48 << 10;

      /// Every kernel gets all of it, as in alpaka: some ask by their number of threads, and use it by element.
      static void* usualShared() {
        alignas(hostAlignment) static thread_local std::byte room[usualSharedBytes];
        return room;
      }

      static void barrier() {}
      static int countAtBarrier(bool predicate) { return predicate; }
      template <class Scope>
      static void fence() {
        if constexpr (std::is_same_v<Scope, memory_scope::Device>)
          __atomic_thread_fence(__ATOMIC_SEQ_CST);
      }

      template <class Scope, class T>
      static T compareAndSwap(T* address, T compare, T value) {
        if constexpr (std::is_same_v<Scope, hierarchy::Grids>) {
          __atomic_compare_exchange(address, &compare, &value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
          return compare;
        } else {
          T const old = *address;
          if (std::memcmp(&old, &compare, sizeof(T)) == 0)
            *address = value;
          return old;
        }
      }

      template <class Operation, class Scope, class T>
      static T atomically(T* address, T value) {
        if constexpr (!std::is_same_v<Scope, hierarchy::Grids>) {
          T const old = *address;
          *address = Operation::apply(old, value);
          return old;
        } else if constexpr (std::is_same_v<Operation, AtomicAdd> && std::is_integral_v<T>) {
          return __atomic_fetch_add(address, value, __ATOMIC_ACQ_REL);
        } else {
          T old, wanted;
          __atomic_load(address, &old, __ATOMIC_RELAXED);
          do
            wanted = Operation::apply(old, value);
          while (!__atomic_compare_exchange(address, &old, &wanted, true, __ATOMIC_ACQ_REL, __ATOMIC_RELAXED));
          return old;
        }
      }

      static constexpr int lanes() { return 1; }
      static LaneMask activeLanes() { return 1; }
      static LaneMask vote(bool predicate) { return predicate; }
      template <Shuffle, class T>
      static T shuffle(T value, int /*lane*/, int /*width*/) {
        return value;
      }

      static int bitsSet(unsigned long long bits) { return __builtin_popcountll(bits); }
      static int firstBitSet(unsigned long long bits) { return __builtin_ffsll(static_cast<long long>(bits)); }
      // As fmin and fmax, which g++ does not inline.
      template <class T>
      static T smaller(T a, T b) {
        return b < a || std::isnan(a) ? b : a;
      }
      template <class T>
      static T larger(T a, T b) {
        return a < b || std::isnan(a) ? b : a;
      }
      template <class T>
      static T inverseRoot(T value) {
        return 1 / std::sqrt(value);
      }
    };
  }  // namespace detail

  template <class TDim, class TIdx>
  class AccCpuSerial : public detail::SerialThread {
    using Index = Vec<TDim, TIdx>;

  public:
    using DeviceType = DevCpu;
    using DimType = TDim;
    using IdxType = TIdx;

    AccCpuSerial(AccCpuSerial const&) = delete;
    AccCpuSerial& operator=(AccCpuSerial const&) = delete;

    Index gridBlocks() const { return blocks_; }
    Index blockThreads() const { return Index::ones(); }
    Index threadElements() const { return elements_; }
    Index blockIndex() const { return block_; }
    Index threadIndex() const { return Index::zeros(); }
    void* dynamicShared() const { return shared_ ? shared_ : usualShared(); }

    static AccDevProps<TDim, TIdx> limitsOn(DevCpu const& device) {
      constexpr TIdx most = std::numeric_limits<TIdx>::max();
      Index const any = Index::all(most);
      return {1, any, most, Index::ones(), 1, any, most, usualSharedBytes, device.memoryBytes()};
    }

    template <class TKernel, class... Arguments>
    static void launch(QueueCpuBlocking const&,
                       WorkDivMembers<TDim, TIdx> const& work,
                       std::size_t sharedBytes,
                       TKernel const& kernel,
                       Arguments const... arguments) {
#ifdef SEPTUM_ALPAKA_DEVICE_COMPILER
      static_assert(sizeof(TKernel) == 0, "a source for a GPU cannot launch kernels on the serial back end");
#endif
      if (work.blockThreads() != Index::ones())
        throw std::runtime_error("alpaka::exec: on the serial back end a block has one thread. Use make_workdiv.");
      detail::Memory const shared = sharedBytes <= usualSharedBytes ? nullptr : detail::allocatePageable(sharedBytes);
      AccCpuSerial acc(work.gridBlocks(), work.threadElements(), shared.get());
      do
        kernel(static_cast<AccCpuSerial const&>(acc), arguments...);
      while (acc.goToNextBlock());
    }

  private:
    AccCpuSerial(Index blocks, Index elements, void* shared) : blocks_(blocks), elements_(elements), shared_(shared) {}

    bool goToNextBlock() {
      for (std::size_t d = TDim::value; d-- != 0; block_[d] = 0)
        if (++block_[d] < blocks_[d])
          return true;
      return false;
    }

    Index blocks_, elements_, block_;
    void* shared_;
  };

}  // namespace alpaka
