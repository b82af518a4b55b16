#pragma once

#include <hip/hip_runtime.h>

#ifdef __HIPCC__
namespace cooperative_groups {
  /// Any group: each of the other classes converts to this one.
  class thread_group {
  public:
    void sync() const {
      if (scope_ == Scope::lanes) {
        __syncwarp(mask());
      } else if (scope_ == Scope::block) {
        __syncthreads();
      } else {
        septum::internal::synchronizeGrid();
      }
    }

    unsigned long long num_threads() const {
      if (scope_ == Scope::lanes) {
        return __popcll(lanes_);
      }
      return threadsInBlock() * (scope_ == Scope::grid ? blocksInGrid() : 1);
    }

    unsigned long long thread_rank() const {
      if (scope_ == Scope::lanes) {
        return __popcll(lanes_ & ((1ULL << __lane_id()) - 1));
      }
      return septum::internal::rankInBlock() + (scope_ == Scope::grid ? blockInGrid() * threadsInBlock() : 0);
    }

    unsigned long long size() const { return num_threads(); }
    bool is_valid() const { return scope_ != Scope::grid || septum::internal::isCooperative(); }

  protected:
    enum class Scope { lanes, block, grid };

    explicit thread_group(Scope scope, unsigned long long lanes = ~0ULL) : scope_(scope), lanes_(lanes) {}

    static unsigned threadsInBlock() { return blockDim.x * blockDim.y * blockDim.z; }
    static unsigned long long blocksInGrid() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
    static unsigned long long blockInGrid() {
      return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }

    /// The lanes of the calling thread's tile, when `parent` is cut into tiles of `size` threads.
    static unsigned long long tileOf(thread_group const& parent, unsigned size) {
      septum::internal::checkedWidth("a tile", static_cast<int>(size));
      unsigned long long rest = parent.lanes_;
      if (rest == ~0ULL) {
        return ~0ULL >> (64 - size) << (__lane_id() & ~(size - 1));
      }
      unsigned long long tile = 0;
      for (unsigned rank = 0, own = parent.thread_rank() / size; rest != 0; ++rank, rest &= rest - 1) {
        tile |= rank / size == own ? rest & -rest : 0;
      }
      return tile;
    }

    unsigned long long lanes() const { return lanes_; }
    septum::internal::Mask mask() const { return septum::internal::Mask::unchecked(lanes_); }

  private:
    Scope scope_;
    unsigned long long lanes_;
  };

  class grid_group : public thread_group {
  public:
    static unsigned long long num_blocks() { return blocksInGrid(); }
    static unsigned long long block_rank() { return blockInGrid(); }
    static dim3 block_index() { return blockIdx; }
    static dim3 dim_blocks() { return gridDim; }
    static dim3 group_dim() { return gridDim; }

  private:
    grid_group() : thread_group(Scope::grid) {}
    friend grid_group this_grid();
  };

  class thread_block : public thread_group {
  public:
    static void sync() { __syncthreads(); }
    static unsigned thread_rank() { return septum::internal::rankInBlock(); }
    static unsigned num_threads() { return threadsInBlock(); }
    static unsigned size() { return threadsInBlock(); }
    static dim3 group_index() { return blockIdx; }
    static dim3 thread_index() { return threadIdx; }
    static dim3 dim_threads() { return blockDim; }
    static dim3 group_dim() { return blockDim; }

  private:
    thread_block() : thread_group(Scope::block) {}
    friend thread_block this_thread_block();
  };

  /// Some lanes of one warp. Shuffles and votes number them by their rank in the group.
  class coalesced_group : public thread_group {
  public:
    unsigned thread_rank() const { return thread_group::thread_rank(); }
    unsigned num_threads() const { return __popcll(lanes()); }
    unsigned size() const { return num_threads(); }
    unsigned meta_group_rank() const { return tileRank_; }
    unsigned meta_group_size() const { return tileCount_; }

    template <class T>
    T shfl(T value, unsigned rank) const {
      return from(value, rank % size());
    }
    template <class T>
    T shfl_down(T value, unsigned delta) const {
      return from(value, 0LL + thread_rank() + delta);
    }
    template <class T>
    T shfl_up(T value, unsigned delta) const {
      return from(value, 0LL + thread_rank() - delta);
    }
    template <class T>
    T shfl_xor(T value, unsigned bits) const {
      return from(value, thread_rank() ^ bits);
    }

    int any(int predicate) const { return __any_sync(mask(), predicate); }
    int all(int predicate) const { return __all_sync(mask(), predicate); }
    unsigned long long ballot(int predicate) const { return byRank(__ballot_sync(mask(), predicate)); }

    template <class T>
    unsigned long long match_any(T value) const {
      return byRank(__match_any_sync(mask(), value));
    }
    template <class T>
    unsigned long long match_all(T value, int& allMatch) const {
      return byRank(__match_all_sync(mask(), value, &allMatch));
    }

  protected:
    explicit coalesced_group(unsigned long long lanes) : thread_group(Scope::lanes, lanes) {}

    coalesced_group(thread_group const& parent, unsigned size)
        : thread_group(Scope::lanes, tileOf(parent, size)),
          tileRank_(parent.thread_rank() / size),
          tileCount_((parent.size() + size - 1) / size) {}

  private:
    friend coalesced_group coalesced_threads(septum::internal::Site site);
    friend coalesced_group labeled_partition(coalesced_group const& parent, int label);
    friend coalesced_group binary_partition(coalesced_group const& parent, bool predicate);
    friend coalesced_group tiled_partition(thread_group const& parent, unsigned size);

    template <class T>
    T from(T value, long long rank) const {
      unsigned long long rest = lanes();
      for (rank = rank >= 0 && rank < size() ? rank : thread_rank(); rank > 0; --rank) {
        rest &= rest - 1;
      }
      return septum::internal::exchange(mask().meeting(), value, __builtin_ctzll(rest));
    }

    unsigned long long byRank(unsigned long long byLane) const {
      unsigned long long result = 0;
      for (unsigned long long rest = lanes(), bit = 1; rest != 0; rest &= rest - 1, bit <<= 1) {
        result |= (byLane & rest & -rest) != 0 ? bit : 0;
      }
      return result;
    }

    unsigned tileRank_ = 0;
    unsigned tileCount_ = 1;
  };

  template <unsigned Size, class Parent = void>
  class thread_block_tile;

  template <unsigned Size>
  class thread_block_tile<Size, void> : public coalesced_group {
    static_assert(Size > 0 && Size <= 64 && (Size & (Size - 1)) == 0,
                  "a tile's size is a power of two, and at most 64");

  public:
    static constexpr unsigned num_threads() { return Size; }
    static constexpr unsigned size() { return Size; }

  protected:
    explicit thread_block_tile(thread_group const& parent) : coalesced_group(parent, Size) {}
  };

  template <unsigned Size, class Parent>
  class thread_block_tile : public thread_block_tile<Size, void> {
  public:
    explicit thread_block_tile(Parent const& parent)
        : thread_block_tile<Size, void>(static_cast<thread_group const&>(parent)) {}
  };

  inline grid_group this_grid() { return {}; }
  inline thread_block this_thread_block() { return {}; }
  inline coalesced_group coalesced_threads(SEPTUM_CALLERS_SITE) { return coalesced_group(__activemask(site)); }
  inline coalesced_group tiled_partition(thread_group const& parent, unsigned size) { return {parent, size}; }

  template <unsigned Size, class Parent>
  thread_block_tile<Size, Parent> tiled_partition(Parent const& parent) {
    return thread_block_tile<Size, Parent>(parent);
  }

  [[deprecated("HIP 7 has no labeled_partition")]] inline coalesced_group labeled_partition(
      coalesced_group const& parent, int label) {
    return coalesced_group(__match_any_sync(parent.mask(), label));
  }
  inline coalesced_group binary_partition(coalesced_group const& parent, bool predicate) {
    return coalesced_group(__match_any_sync(parent.mask(), predicate ? 1 : 0));
  }

  inline thread_block_tile<1> this_thread() { return tiled_partition<1>(this_thread_block()); }

  inline void sync(thread_group const& group) { group.sync(); }
  inline unsigned long long group_size(thread_group const& group) { return group.size(); }
  inline unsigned long long thread_rank(thread_group const& group) { return group.thread_rank(); }
}  // namespace cooperative_groups
#endif
