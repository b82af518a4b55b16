#pragma once

#include <concepts>
#include <optional>

#include "HeterogeneousCore/HIPRuntime/libraries/Folds.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/Operators.h"
#include "HeterogeneousCore/HIPRuntime/libraries/hipcub/cpu/Group.h"

namespace hipcub {
  namespace detail {
    /// One value, or an array of them.
    template <class Items, class T>
    concept ItemsOf = std::same_as<std::remove_extent_t<Items>, T>;

    template <class Combine, class T>
    concept Combines = std::invocable<Combine&, T&, T&>;

    /// What a scan may end with: a place for the group's total, or a function from that to what precedes the group.
    template <class Last, class T>
    concept TotalOrPrefix = std::same_as<Last, T> || std::invocable<Last&, T&>;

    template <class T, class Group>
    class GroupScan : public Collective {
      /// Lets a single input be converted.
      template <class Items>
      using Input = std::type_identity_t<Items> const&;

    public:
      using Collective::Collective;

      template <ItemsOf<T> Items, Combines<T> Combine, TotalOrPrefix<T>... Last>
      void InclusiveScan(Input<Items> input, Items& output, Combine combine, Last&... last) {
        scan(input, output, std::nullopt, true, combine, last...);
      }
      template <ItemsOf<T> Items, Combines<T> Combine, std::same_as<T>... Total>
      void InclusiveScan(Input<Items> input, Items& output, T initial, Combine combine, Total&... total) {
        scan(input, output, initial, true, combine, total...);
      }
      template <ItemsOf<T> Items, Combines<T> Combine, TotalOrPrefix<T>... Last>
      void ExclusiveScan(Input<Items> input, Items& output, Combine combine, Last&... last) {
        scan(input, output, std::nullopt, false, combine, last...);
      }
      template <ItemsOf<T> Items, Combines<T> Combine, std::same_as<T>... Total>
      void ExclusiveScan(Input<Items> input, Items& output, T initial, Combine combine, Total&... total) {
        scan(input, output, initial, false, combine, total...);
      }
      template <ItemsOf<T> Items, TotalOrPrefix<T>... Last>
      void InclusiveSum(Input<Items> input, Items& output, Last&... last) {
        scan(input, output, std::nullopt, true, hipcub::Sum(), last...);
      }
      template <ItemsOf<T> Items, TotalOrPrefix<T>... Last>
      void ExclusiveSum(Input<Items> input, Items& output, Last&... last) {
        scan(input, output, T{}, false, hipcub::Sum(), last...);
      }

    private:
      struct Part {
        T const* input;
        T* output;
        std::optional<T> total = {};
      };

      template <class Items, class Combine, class... Last>
      void scan(Items const& input,
                Items& output,
                std::optional<T> before,
                bool isInclusive,
                Combine combine,
                Last&... last) {
        constexpr size_t items = std::is_array_v<Items> ? std::extent_v<Items> : 1;
        Part own{reinterpret_cast<T const*>(&input), reinterpret_cast<T*>(&output)};
        Group(storage_).together(own, [&](Parts<Part> parts) {
          auto at = [&](size_t i) { return parts[i / items].input[i % items]; };
          size_t const size = parts.size * items;
          if constexpr (sizeof...(Last) > 0) {
            T total = septum::internal::fold<T>(0, size, at, combine);
            for (int rank = 0; rank < parts.size; ++rank) {
              parts[rank].total = total;
            }
            if constexpr ((!std::same_as<Last, T> && ...)) {
              ((before = last(total)), ...);
            }
          }
          // With nothing before it, the first output of an exclusive scan is undefined.
          size_t const skipped = !isInclusive && !before;
          auto const put = [&](size_t i, T const& value) {
            parts[(i + skipped) / items].output[(i + skipped) % items] = value;
          };
          septum::internal::scan<T>(
              skipped ? at(0) : before, isInclusive, size - skipped, [&](size_t i) { return at(i + skipped); }, put,
              combine);
        });
        if constexpr ((std::same_as<Last, T> && ...)) {
          ((last = *own.total), ...);
        }
      }
    };
  }  // namespace detail

  enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };

  template <class T, int x, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int y = 1, int z = 1, int = 0>
  class BlockScan : public detail::GroupScan<T, detail::Block<x * y * z>> {
  public:
    using BlockScan::GroupScan::GroupScan;
  };

  template <class T, int threads = detail::wholeWarp, int = 0>
  class WarpScan : public detail::GroupScan<T, detail::Warp<threads>> {
  public:
    using WarpScan::GroupScan::GroupScan;

    template <class Combine>
    void Scan(T input, T& inclusive, T& exclusive, Combine combine) {
      this->InclusiveScan(input, inclusive, combine);
      this->ExclusiveScan(input, exclusive, combine);
    }
    template <class Combine>
    void Scan(T input, T& inclusive, T& exclusive, T initial, Combine combine) {
      this->InclusiveScan(input, inclusive, initial, combine);
      this->ExclusiveScan(input, exclusive, initial, combine);
    }

    T Broadcast(T input, unsigned source) {
      detail::Warp<threads>(this->storage_).together(input, [&](detail::Parts<T> lanes) {
        T const chosen = lanes[static_cast<int>(source) % lanes.size];
        for (int rank = 0; rank < lanes.size; ++rank) {
          lanes[rank] = chosen;
        }
      });
      return input;
    }
  };
}  // namespace hipcub
