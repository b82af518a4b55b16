#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <type_traits>
#include <utility>

#include "HeterogeneousCore/Alpaka/interface/detail/InKernel.h"

// Ranges that divide indices among a grid's blocks and threads, so that each is visited once whatever the grid's size.
namespace alpaka {

  template <class TIdx>
  struct ElementIndex {
    TIdx global, local;
  };

  namespace detail {
    /// Holds a grid's width, and any end, without overflow.
    using Wide = std::uint64_t;

    template <class Integer>
    ALPAKA_FN_ACC constexpr Wide notNegative(Integer value) {
      return value > Integer{} ? static_cast<Wide>(value) : 0;
    }

    /// What the iterators here have in common: each is its own range, and knows when it is done.
    template <class Self, class Value>
    struct Cursor {
      using iterator_category = std::forward_iterator_tag;
      using value_type = Value;
      using difference_type = std::ptrdiff_t;
      using pointer = void;
      using reference = Value;

      ALPAKA_FN_ACC Self begin() const { return static_cast<Self const&>(*this); }
      ALPAKA_FN_ACC Self end() const { return Self(); }

      ALPAKA_FN_ACC friend Self operator++(Self& self, int) {
        Self const before = self;
        ++self;
        return before;
      }
      ALPAKA_FN_ACC friend bool operator==(Self const& a, Self const& b) {
        return a.isDone() || b.isDone() ? a.isDone() == b.isDone() : a.place() == b.place();
      }
    };

    /// Runs of `length` indices, which start `stride` apart. The loop over one run is as plain as a CPU wants it.
    template <class TIdx>
    class Runs : public Cursor<Runs<TIdx>, TIdx> {
    public:
      Runs() = default;
      ALPAKA_FN_ACC Runs(Wide first, TIdx length, Wide stride, Wide end)
          : end_(static_cast<TIdx>(end)), length_(length), gap_(atMost(stride - length, end_)) {
        startAt(atMost(first, end_));
      }

      ALPAKA_FN_ACC TIdx operator*() const { return index_; }
      ALPAKA_FN_ACC Runs& operator++() {
        if (++index_ >= stop_)
          startAt(end_ - stop_ > gap_ ? stop_ + gap_ : end_);
        return *this;
      }
      ALPAKA_FN_ACC bool isDone() const { return index_ >= stop_; }
      ALPAKA_FN_ACC TIdx place() const { return index_; }

    private:
      ALPAKA_FN_ACC static TIdx atMost(Wide value, TIdx limit) {
        return value < static_cast<Wide>(limit) ? static_cast<TIdx>(value) : limit;
      }
      ALPAKA_FN_ACC void startAt(TIdx index) {
        index_ = index;
        stop_ = end_ - index > length_ ? index + length_ : end_;
      }

      TIdx index_ = 0, stop_ = 0, end_ = 0, length_ = 0, gap_ = 0;
    };

    /// One thread's elements of one group.
    template <class TIdx>
    class GroupElements : public Cursor<GroupElements<TIdx>, ElementIndex<TIdx>> {
    public:
      GroupElements() = default;
      ALPAKA_FN_ACC GroupElements(Wide groupStart, TIdx first, TIdx length, Wide end)
          : start_(static_cast<TIdx>(groupStart)), local_(first) {
        Wide const inGroup = end > groupStart ? end - groupStart : 0;
        TIdx const ownEnd = first + length;
        stop_ = inGroup < static_cast<Wide>(ownEnd) ? static_cast<TIdx>(inGroup) : ownEnd;
      }

      ALPAKA_FN_ACC ElementIndex<TIdx> operator*() const { return {start_ + local_, local_}; }
      ALPAKA_FN_ACC GroupElements& operator++() {
        ++local_;
        return *this;
      }
      ALPAKA_FN_ACC bool isDone() const { return local_ >= stop_; }
      ALPAKA_FN_ACC TIdx place() const { return local_; }

    private:
      TIdx start_ = 0, local_ = 0, stop_ = 0;
    };

    /// Every combination of one index from each dimension's runs.
    template <class TDim, class TIdx>
    class RunsND : public Cursor<RunsND<TDim, TIdx>, Vec<TDim, TIdx>> {
    public:
      RunsND() = default;
      template <class... Each>
      ALPAKA_FN_ACC explicit RunsND(Runs<TIdx> slowest, Each... others)
          : first_{slowest, others...}, now_{slowest, others...} {
        if ((others.isDone() || ...))
          now_[0] = Runs<TIdx>();
      }

      ALPAKA_FN_ACC Vec<TDim, TIdx> operator*() const {
        Vec<TDim, TIdx> index;
        for (std::size_t d = 0; d != TDim::value; ++d)
          index[d] = *now_[d];
        return index;
      }
      ALPAKA_FN_ACC RunsND& operator++() {
        for (std::size_t d = TDim::value - 1; d != 0; --d) {
          if (!(++now_[d]).isDone())
            return *this;
          now_[d] = first_[d];
        }
        ++now_[0];
        return *this;
      }
      ALPAKA_FN_ACC bool isDone() const { return now_[0].isDone(); }
      ALPAKA_FN_ACC Vec<TDim, TIdx> place() const { return **this; }

    private:
      Runs<TIdx> first_[TDim::value], now_[TDim::value];
    };

    /// A thread's place along one dimension. Widths count elements.
    template <std::size_t D, class TAcc>
    struct Along {
      static_assert(D < Dim<TAcc>::value, "the accelerator does not have this dimension");

      ALPAKA_FN_ACC explicit Along(TAcc const& acc)
          : block(getIdx<Grid, Blocks>(acc)[D]),
            blocks(getWorkDiv<Grid, Blocks>(acc)[D]),
            elements(getWorkDiv<Thread, Elems>(acc)[D]),
            inBlock(getIdx<Block, Elems>(acc)[D]),
            blockWidth(getWorkDiv<Block, Elems>(acc)[D]) {}

      ALPAKA_FN_ACC Wide inGrid() const { return static_cast<Wide>(block) * blockWidth + inBlock; }
      ALPAKA_FN_ACC Wide gridWidth() const { return static_cast<Wide>(blocks) * blockWidth; }

      Idx<TAcc> block, blocks, elements, inBlock, blockWidth;
    };
  }  // namespace detail

  template <std::size_t D, concepts::Acc TAcc, class First, class End>
  ALPAKA_FN_ACC detail::Runs<Idx<TAcc>> uniformElementsAlong(TAcc const& acc, First first, End end) {
    detail::Along<D, TAcc> const at(acc);
    return {detail::notNegative(first) + at.inGrid(), at.elements, at.gridWidth(), detail::notNegative(end)};
  }
  template <std::size_t D, concepts::Acc TAcc, class End>
  ALPAKA_FN_ACC auto uniformElementsAlong(TAcc const& acc, End end) {
    return uniformElementsAlong<D>(acc, 0, end);
  }
  template <std::size_t D, concepts::Acc TAcc>
  ALPAKA_FN_ACC auto uniformElementsAlong(TAcc const& acc) {
    return uniformElementsAlong<D>(acc, 0, detail::Along<D, TAcc>(acc).gridWidth());
  }

  template <std::size_t D, concepts::Acc TAcc, class Count>
  ALPAKA_FN_ACC detail::Runs<Idx<TAcc>> independentGroupsAlong(TAcc const& acc, Count groups) {
    detail::Along<D, TAcc> const at(acc);
    return {detail::Wide(at.block), 1, detail::Wide(at.blocks), detail::notNegative(groups)};
  }
  template <std::size_t D, concepts::Acc TAcc>
  ALPAKA_FN_ACC auto independentGroupsAlong(TAcc const& acc) {
    return independentGroupsAlong<D>(acc, detail::Along<D, TAcc>(acc).blocks);
  }

  /// The groups, each a block wide, that hold so many elements.
  template <std::size_t D, concepts::Acc TAcc, class Count>
  ALPAKA_FN_ACC auto uniformGroupsAlong(TAcc const& acc, Count elements) {
    auto const count = static_cast<Idx<TAcc>>(detail::notNegative(elements));
    auto const width = detail::Along<D, TAcc>(acc).blockWidth;
    return independentGroupsAlong<D>(acc, count == 0 || width == 0 ? 0 : (count - 1) / width + 1);
  }
  template <std::size_t D, concepts::Acc TAcc>
  ALPAKA_FN_ACC auto uniformGroupsAlong(TAcc const& acc) {
    return independentGroupsAlong<D>(acc);
  }

  template <std::size_t D, concepts::Acc TAcc, class Group, class End>
  ALPAKA_FN_ACC detail::GroupElements<Idx<TAcc>> uniformGroupElementsAlong(TAcc const& acc, Group group, End end) {
    detail::Along<D, TAcc> const at(acc);
    return {static_cast<detail::Wide>(group) * at.blockWidth, at.inBlock, at.elements, detail::notNegative(end)};
  }
  template <std::size_t D, concepts::Acc TAcc, class Group>
  ALPAKA_FN_ACC auto uniformGroupElementsAlong(TAcc const& acc, Group group) {
    return uniformGroupElementsAlong<D>(acc, group, ~detail::Wide{0});
  }

  template <std::size_t D, concepts::Acc TAcc, class First, class End>
  ALPAKA_FN_ACC detail::Runs<Idx<TAcc>> independentGroupElementsAlong(TAcc const& acc, First first, End end) {
    detail::Along<D, TAcc> const at(acc);
    return {detail::notNegative(first) + at.inBlock, at.elements, detail::Wide(at.blockWidth),
            detail::notNegative(end)};
  }
  template <std::size_t D, concepts::Acc TAcc, class End>
  ALPAKA_FN_ACC auto independentGroupElementsAlong(TAcc const& acc, End end) {
    return independentGroupElementsAlong<D>(acc, 0, end);
  }
  template <std::size_t D, concepts::Acc TAcc>
  ALPAKA_FN_ACC auto independentGroupElementsAlong(TAcc const& acc) {
    return independentGroupElementsAlong<D>(acc, 0, detail::Along<D, TAcc>(acc).blockWidth);
  }

#define SEPTUM_RANGE_ALONG(name, along, dimensions, fromLast)                  \
  template <concepts::Acc TAcc, class... Bounds>                               \
    requires(Dim<TAcc>::value dimensions)                                      \
  ALPAKA_FN_ACC auto name(TAcc const& acc, Bounds... bounds) {                 \
    return ::alpaka::along<Dim<TAcc>::value - 1 - (fromLast)>(acc, bounds...); \
  }
#define SEPTUM_RANGES(name)                              \
  SEPTUM_RANGE_ALONG(name, name##Along, == 1, 0)         \
  SEPTUM_RANGE_ALONG(name##AlongX, name##Along, >= 1, 0) \
  SEPTUM_RANGE_ALONG(name##AlongY, name##Along, >= 2, 1) \
  SEPTUM_RANGE_ALONG(name##AlongZ, name##Along, >= 3, 2) \
  SEPTUM_RANGE_ALONG(name##X, name##Along, >= 1, 0)      \
  SEPTUM_RANGE_ALONG(name##Y, name##Along, >= 2, 1)      \
  SEPTUM_RANGE_ALONG(name##Z, name##Along, >= 3, 2)
  SEPTUM_RANGES(uniformElements)
  SEPTUM_RANGES(uniformGroups)
  SEPTUM_RANGES(uniformGroupElements)
  SEPTUM_RANGES(independentGroups)
  SEPTUM_RANGES(independentGroupElements)
#undef SEPTUM_RANGES
#undef SEPTUM_RANGE_ALONG

  namespace detail {
    template <class TAcc, std::size_t... D>
    ALPAKA_FN_ACC auto runsND(TAcc const& acc, Vec<Dim<TAcc>, Idx<TAcc>> const& end, std::index_sequence<D...>) {
      return RunsND<Dim<TAcc>, Idx<TAcc>>(uniformElementsAlong<D>(acc, end[D])...);
    }
  }  // namespace detail

  template <concepts::Acc TAcc>
  ALPAKA_FN_ACC auto uniformElementsND(TAcc const& acc, Vec<Dim<TAcc>, Idx<TAcc>> const& end) {
    return detail::runsND(acc, end, std::make_index_sequence<Dim<TAcc>::value>());
  }
  template <concepts::Acc TAcc>
  ALPAKA_FN_ACC auto uniformElementsND(TAcc const& acc) {
    return uniformElementsND(acc, getWorkDiv<Grid, Elems>(acc));
  }

  template <concepts::Acc TAcc>
  ALPAKA_FN_HOST_ACC bool oncePerBlock(TAcc const& acc) {
    return getIdx<Block, Threads>(acc) == Vec<Dim<TAcc>, Idx<TAcc>>::zeros();
  }

  template <concepts::Acc TAcc>
  ALPAKA_FN_HOST_ACC bool oncePerGrid(TAcc const& acc) {
    return oncePerBlock(acc) && getIdx<Grid, Blocks>(acc) == Vec<Dim<TAcc>, Idx<TAcc>>::zeros();
  }

}  // namespace alpaka
