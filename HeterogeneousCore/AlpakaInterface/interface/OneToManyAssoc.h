#pragma once

#include <cstdint>

#include "HeterogeneousCore/AlpakaInterface/interface/AtomicPairCounter.h"
#include "HeterogeneousCore/AlpakaInterface/interface/FlexiStorage.h"
#include "HeterogeneousCore/AlpakaInterface/interface/prefixScan.h"

// Lists of values by key. ONES is the number of keys plus one, and SIZE the most values; either may be kDynamicSize.
namespace cms::alpakatools {

  template <class Value, std::int64_t ONES, std::int64_t SIZE>
  class OneToManyAssocBase {
  public:
    using Counter = std::uint32_t;
    using size_type = std::uint32_t;
    using value_type = Value;
    using index_type = Value;
    using CountersOnly = OneToManyAssocBase<Value, ONES, 0>;

    /// An association on a device, with the memory for whatever has kDynamicSize. The sizes are wide so that
    /// braces take any 32-bit integer, such as the -1 of older packages.
    struct View {
      OneToManyAssocBase* assoc = nullptr;
      Counter* offStorage = nullptr;
      Value* contentStorage = nullptr;
      std::int64_t offSize = kDynamicSize;
      std::int64_t contentSize = kDynamicSize;
    };

    ALPAKA_FN_HOST_ACC static constexpr size_type ctNOnes() { return static_cast<size_type>(ONES); }
    ALPAKA_FN_HOST_ACC static constexpr size_type ctCapacity() { return static_cast<size_type>(SIZE); }
    ALPAKA_FN_HOST_ACC constexpr size_type totOnes() const { return off.capacity(); }
    ALPAKA_FN_HOST_ACC constexpr size_type nOnes() const { return totOnes() - 1; }
    ALPAKA_FN_HOST_ACC constexpr size_type capacity() const { return content.capacity(); }

    ALPAKA_FN_HOST_ACC constexpr size_type size() const { return off[nOnes()]; }
    ALPAKA_FN_HOST_ACC constexpr Value const* begin() const { return content.data(); }
    ALPAKA_FN_HOST_ACC constexpr Value const* end() const { return begin() + size(); }
    ALPAKA_FN_HOST_ACC constexpr size_type size(size_type key) const { return off[key + 1] - off[key]; }
    ALPAKA_FN_HOST_ACC constexpr Value const* begin(size_type key) const { return begin() + off[key]; }
    ALPAKA_FN_HOST_ACC constexpr Value const* end(size_type key) const { return begin() + off[key + 1]; }

    ALPAKA_FN_HOST_ACC void initStorage([[maybe_unused]] View view) {
      if constexpr (ctNOnes() == kDynamicSize) {
        ALPAKA_ASSERT_ACC(view.offStorage != nullptr && view.offSize > 0 && view.offSize < kDynamicSize);
        off.init(view.offStorage, view.offSize);
      }
      if constexpr (ctCapacity() == kDynamicSize) {
        ALPAKA_ASSERT_ACC(view.contentSize >= 0 && view.contentSize < kDynamicSize);
        content.init(view.contentStorage, view.contentSize);
      }
    }

    ALPAKA_FN_HOST_ACC void zero() {
      for (size_type i = 0; i < totOnes(); ++i)
        off[i] = 0;
    }

    template <class TAcc>
    ALPAKA_FN_ACC void count(TAcc const& acc, size_type key) {
      ALPAKA_ASSERT_ACC(key < nOnes());
      ::alpaka::atomicAdd(acc, &off[key], 1, ::alpaka::hierarchy::Blocks{});
    }

    /// One thread adds all of the other's counts.
    template <class TAcc>
    ALPAKA_FN_ACC void add(TAcc const& acc, CountersOnly const& other) {
      for (size_type i = 0; i < totOnes(); ++i)
        ::alpaka::atomicAdd(acc, &off[i], other.off[i], ::alpaka::hierarchy::Blocks{});
    }

    struct zeroAndInit {
      template <class TAcc>
      ALPAKA_FN_ACC void operator()(TAcc const& acc, View view) const {
        // Through the view, since other blocks cannot wait for initStorage.
        bool const isGiven = ctNOnes() == kDynamicSize && view.offStorage;
        Counter* const offsets = isGiven ? view.offStorage : view.assoc->off.data();
        for (Idx const i : uniform_elements(acc, isGiven ? view.offSize : view.assoc->totOnes()))
          offsets[i] = 0;
        if (once_per_grid(acc)) {
          view.assoc->psws = 0;
          if (view.offStorage || view.contentStorage || view.contentSize == 0)
            view.assoc->initStorage(view);
        }
      }
    };

    template <::alpaka::concepts::Acc TAcc, class TQueue>
    static void launchZero(View view, TQueue& queue) {
      Idx const blocks = offsetsIn(view) == kDynamicSize ? 1 : divide_up_by(offsetsIn(view), threads);
      ::alpaka::exec<TAcc>(queue, make_workdiv<TAcc>(blocks, threads), zeroAndInit{}, view);
    }

    template <::alpaka::concepts::Acc TAcc, class TQueue>
    static void launchZero(OneToManyAssocBase* assoc, TQueue& queue) {
      launchZero<TAcc>(View{assoc}, queue);
    }

    FlexiStorage<Counter, ONES> off;
    FlexiStorage<Value, SIZE> content;
    /// For a `multiBlockPrefixScan` of the offsets.
    std::int32_t psws;

  protected:
    static constexpr Idx threads = 256;

    /// kDynamicSize if only the device knows.
    static size_type offsetsIn(View const& view) {
      return ctNOnes() == kDynamicSize ? static_cast<size_type>(view.offSize) : ctNOnes();
    }
  };

  /// Filled in passes: clear, count each value's key, finalize, and fill in each value.
  template <class Value, std::int64_t ONES, std::int64_t SIZE>
  class OneToManyAssocRandomAccess : public OneToManyAssocBase<Value, ONES, SIZE> {
    using Base = OneToManyAssocBase<Value, ONES, SIZE>;

  public:
    using typename Base::Counter;
    using typename Base::size_type;
    using typename Base::View;

    /// Makes each offset the end of its list. Filling lowers it to the start.
    template <class TAcc>
    ALPAKA_FN_ACC void finalize(TAcc const& acc, Counter* ws = nullptr) {
      blockPrefixScan(acc, this->off.data(), this->totOnes(), ws);
    }

    ALPAKA_FN_HOST_ACC void finalize() {
      ::septum::internal::portable::scanInOneThread(this->off.data(), this->off.data(), this->totOnes());
    }

    template <class TAcc>
    ALPAKA_FN_ACC void fill(TAcc const& acc, size_type key, Value value) {
      ALPAKA_ASSERT_ACC(key < this->nOnes());
      size_type const place = ::alpaka::atomicSub(acc, &this->off[key], 1, ::alpaka::hierarchy::Blocks{}) - 1;
      ALPAKA_ASSERT_ACC(place < this->capacity());
      this->content[place] = value;
    }

    struct finalizeInOneBlock {
      template <class TAcc>
      ALPAKA_FN_ACC void operator()(TAcc const& acc, Base* assoc) const {
        auto& ws = ::alpaka::declareSharedVar<Counter[alpakatools::warpSize], __COUNTER__>(acc);
        blockPrefixScan(acc, assoc->off.data(), assoc->totOnes(), ws);
      }
    };

    template <::alpaka::concepts::Acc TAcc, class TQueue>
    static void launchFinalize(View view, TQueue& queue) {
      constexpr size_type quickerInOneBlock = 2048;
      size_type const size = Base::offsetsIn(view);
      if (size <= quickerInOneBlock || size == kDynamicSize)
        return ::alpaka::exec<TAcc>(queue, make_workdiv<TAcc>(1, Base::threads), finalizeInOneBlock{}, view.assoc);
      // An array's address is found without reading the device's memory.
      Counter* const offsets = Base::ctNOnes() == kDynamicSize ? view.offStorage : view.assoc->off.data();
      iterativePrefixScan<TAcc>(queue, offsets, offsets, size);
    }

    template <::alpaka::concepts::Acc TAcc, class TQueue>
    static void launchFinalize(OneToManyAssocRandomAccess* assoc, TQueue& queue) {
      launchFinalize<TAcc>(View{assoc}, queue);
    }

    SEPTUM_DETAIL_MEMBERS("off, content", this->off, this->content);
  };

  /// Filled with whole lists, which get their keys in the order in which they come.
  template <class Value, std::int64_t ONES, std::int64_t SIZE>
  class OneToManyAssocSequential : public OneToManyAssocBase<Value, ONES, SIZE> {
  public:
    using typename OneToManyAssocBase<Value, ONES, SIZE>::size_type;

    /// The list's key; or kOverflow if there is no key left, or if only a part of the list had room.
    template <class TAcc>
    ALPAKA_FN_ACC size_type bulkFill(TAcc const& acc, AtomicPairCounter& counter, Value const* values, size_type size) {
      auto const [key, wantedStart] = counter.inc_add(acc, size);
      size_type const start = idx_min(wantedStart, this->capacity());
      // The first list that finds no key ends the last that did.
      if (key <= this->nOnes())
        this->off[key] = start;
      if (key >= this->nOnes())
        return kOverflow;
      size_type const fitting = idx_min(size, this->capacity() - start);
      for (size_type i = 0; i < fitting; ++i)
        this->content[start + i] = values[i];
      return fitting == size ? key : kOverflow;
    }

    ALPAKA_FN_HOST_ACC void bulkFinalize(AtomicPairCounter const& counter) {
      if (auto const [keys, values] = counter.get(); keys <= this->nOnes())
        this->off[keys] = idx_min(values, this->capacity());
    }

    /// The whole grid calls it. It also makes the unused keys empty.
    template <class TAcc>
    ALPAKA_FN_ACC void bulkFinalizeFill(TAcc const& acc, AtomicPairCounter const& counter) {
      auto const [keys, values] = counter.get();
      for (Idx const key : uniform_elements(acc, keys, this->totOnes()))
        this->off[key] = idx_min(values, this->capacity());
    }

    struct finalizeBulk {
      template <class TAcc>
      ALPAKA_FN_ACC void operator()(TAcc const& acc,
                                    AtomicPairCounter const* counter,
                                    OneToManyAssocSequential* assoc) const {
        assoc->bulkFinalizeFill(acc, *counter);
      }
    };

    SEPTUM_DETAIL_MEMBERS("off, content", this->off, this->content);
  };

}  // namespace cms::alpakatools
