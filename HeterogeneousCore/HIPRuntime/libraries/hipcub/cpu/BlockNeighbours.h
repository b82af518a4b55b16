#pragma once

// Collectives that compare each item of a block with the one before or after it.

#include <algorithm>
#include <array>
#include <optional>
#include <type_traits>

#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/Group.h"

namespace hipcub {
  namespace detail {
    /// A copy of a thread's items, since the output may be the input, with those on either side.
    template <class T, int items, int threads>
    class Neighbourhood {
    public:
      /// Only the first thread's `before` counts, and the last one's `after`.
      Neighbourhood(T const (&input)[items], std::optional<T> const& before, std::optional<T> const& after) {
        items_.front() = before;
        std::copy_n(input, items, items_.begin() + 1);
        items_.back() = after;
        Block<threads>::together(items_, [](Parts<Items> parts) {
          for (int rank = 1; rank < parts.size; ++rank) {
            parts[rank].front() = parts[rank - 1][items];
            parts[rank - 1].back() = parts[rank][1];
          }
        });
      }

      /// From -1 to `items`.
      std::optional<T>& operator[](int item) { return items_[item + 1]; }
      static int indexInTile(int item) { return Block<threads>::rank() * items + item; }

    private:
      using Items = std::array<std::optional<T>, items + 2>;
      Items items_;
    };
  }  // namespace detail

  template <class T, int x, int y = 1, int z = 1, int = 0>
  class BlockDiscontinuity : public detail::Collective {
    using Edge = std::optional<T>;

  public:
    using Collective::Collective;

    template <int items, class Flag, class Differ>
    void FlagHeads(Flag (&heads)[items], T (&input)[items], Differ differ) {
      flag(heads, input, differ, 0, {});
    }
    template <int items, class Flag, class Differ>
    void FlagHeads(Flag (&heads)[items], T (&input)[items], Differ differ, T before) {
      flag(heads, input, differ, 0, before);
    }
    template <int items, class Flag, class Differ>
    void FlagTails(Flag (&tails)[items], T (&input)[items], Differ differ) {
      flag(tails, input, differ, 1, {});
    }
    template <int items, class Flag, class Differ>
    void FlagTails(Flag (&tails)[items], T (&input)[items], Differ differ, T after) {
      flag(tails, input, differ, 1, after);
    }

    template <int items, class Flag, class Differ>
    void FlagHeadsAndTails(Flag (&heads)[items], Flag (&tails)[items], T (&input)[items], Differ differ) {
      FlagHeads(heads, input, differ);
      FlagTails(tails, input, differ);
    }
    template <int items, class Flag, class Differ>
    void FlagHeadsAndTails(Flag (&heads)[items], Flag (&tails)[items], T after, T (&input)[items], Differ differ) {
      FlagHeads(heads, input, differ);
      FlagTails(tails, input, differ, after);
    }
    template <int items, class Flag, class Differ>
    void FlagHeadsAndTails(Flag (&heads)[items], T before, Flag (&tails)[items], T (&input)[items], Differ differ) {
      FlagHeads(heads, input, differ, before);
      FlagTails(tails, input, differ);
    }
    template <int items, class Flag, class Differ>
    void FlagHeadsAndTails(
        Flag (&heads)[items], T before, Flag (&tails)[items], T after, T (&input)[items], Differ differ) {
      FlagHeads(heads, input, differ, before);
      FlagTails(tails, input, differ, after);
    }

  private:
    /// Flags the gap before the item that is `ahead` of each.
    template <int items, class Flag, class Differ>
    static void flag(Flag (&flags)[items], T (&input)[items], Differ differ, int ahead, Edge const& edge) {
      detail::Neighbourhood<T, items, x * y * z> near(input, edge, edge);
      for (int item = 0; item < items; ++item) {
        Edge &left = near[item + ahead - 1], &right = near[item + ahead];
        if (!left || !right) {
          flags[item] = 1;
        } else if constexpr (std::is_invocable_v<Differ&, T&, T&, int>) {
          flags[item] = differ(*left, *right, near.indexInTile(item + ahead));
        } else {
          flags[item] = differ(*left, *right);
        }
      }
    }
  };

  template <class T, int x, int y = 1, int z = 1, int = 0>
  class BlockAdjacentDifference : public detail::Collective {
  public:
    using Collective::Collective;

#define SEPTUM_CUB_SUBTRACT(Name, side, valid, edge, ...)                                             \
  template <int items, class Output, class Subtract>                                                  \
  void Name(T(&input)[items], Output(&output)[items], Subtract subtract __VA_OPT__(, ) __VA_ARGS__) { \
    subtractNeighbours(input, output, subtract, side, valid, edge);                                   \
  }
    SEPTUM_CUB_SUBTRACT(SubtractLeft, -1, threads* items, std::nullopt)
    SEPTUM_CUB_SUBTRACT(SubtractLeft, -1, threads* items, before, T before)
    SEPTUM_CUB_SUBTRACT(SubtractLeftPartialTile, -1, valid, std::nullopt, int valid)
    SEPTUM_CUB_SUBTRACT(SubtractLeftPartialTile, -1, valid, before, int valid, T before)
    SEPTUM_CUB_SUBTRACT(SubtractRight, 1, threads* items, std::nullopt)
    SEPTUM_CUB_SUBTRACT(SubtractRight, 1, threads* items + 1, after, T after)
    SEPTUM_CUB_SUBTRACT(SubtractRightPartialTile, 1, valid, std::nullopt, int valid)
#undef SEPTUM_CUB_SUBTRACT

  private:
    static constexpr int threads = x * y * z;

    /// An item is copied unless both it and its neighbour are valid.
    template <int items, class Output, class Subtract>
    static void subtractNeighbours(T (&input)[items],
                                   Output (&output)[items],
                                   Subtract subtract,
                                   int side,
                                   int valid,
                                   std::optional<T> const& edge) {
      detail::Neighbourhood<T, items, threads> near(input, edge, edge);
      for (int item = 0; item < items; ++item) {
        if (auto& other = near[item + side]; other && near.indexInTile(std::max(item, item + side)) < valid) {
          output[item] = subtract(input[item], *other);
        } else {
          output[item] = input[item];
        }
      }
    }
  };
}  // namespace hipcub
