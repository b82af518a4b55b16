#pragma once

// A league of teams of threads, with scratch memory. For .hip.cc files.

#include <hip/hip_runtime.h>

#include <type_traits>

#include "HeterogeneousCore/Teams/interface/Scratch.h"
#include "HeterogeneousCore/Teams/interface/TeamPolicy.h"
#include "HeterogeneousCore/Teams/interface/detail/League.h"

namespace septum {
  /// One thread's view of its team. Every thread of the team must make each call that involves the others.
  class Team {
  public:
    __device__ Team(internal::League const& league, std::size_t leagueRank, char* level0, char* level1)
        : leagueRank_(leagueRank),
          leagueSize_(league.size),
          ofTeam_{{level0, league.level0.request.perTeam}, {level1, league.level1.request.perTeam}},
          ofThread_{threadPart(league.level0, level0), threadPart(league.level1, level1)} {}
    // A copy would hand out the same scratch memory again.
    Team(Team const&) = delete;
    Team& operator=(Team const&) = delete;

    __device__ std::size_t leagueRank() const { return leagueRank_; }
    __device__ std::size_t leagueSize() const { return leagueSize_; }
    __device__ int rank() const { return static_cast<int>(threadIdx.x); }
    __device__ int size() const { return static_cast<int>(blockDim.x); }

    __device__ Scratch& teamScratch(int level) { return ofTeam_[checked(level)]; }
    __device__ Scratch& threadScratch(int level) { return ofThread_[checked(level)]; }

    __device__ void barrier() const {
      if (size() > 1) {
        __syncthreads();
      }
    }

    /// Calls `body(i)` for each `i` below `count`, in one of the team's threads. No barrier follows.
    template <class Index, class Body>
      requires std::is_integral_v<Index>
    __device__ void forEach(Index count, Body&& body) const {
      std::size_t const end = count > 0 ? static_cast<std::size_t>(count) : 0;
      for (std::size_t i = threadIdx.x; i < end; i += blockDim.x) {
        body(static_cast<Index>(i));
      }
    }

    /// Gives every thread the value of the thread `source`.
    template <class T>
    __device__ T broadcast(T const& value, int source = 0) const {
      T* const slot = slots<T, 1>();
      if (rank() == source) {
        *slot = value;
      }
      return readAndRelease(slot);
    }

    /// Gives every thread the combination of all threads' values. `combine` must be associative and commutative. The
    /// order depends on the team's size alone: sums of floats are the same on every back end.
    template <class T, class Combine>
    __device__ T reduce(T const& value, Combine combine) const {
      constexpr int width = 32;
      T* const partial = slots<T, width>();
      for (int first = 0; first < size(); first += width) {
        if (int const slot = rank() - first; slot >= 0 && slot < width) {
          partial[slot] = first == 0 ? value : static_cast<T>(combine(partial[slot], value));
        }
        barrier();
      }
      if (rank() == 0) {
        for (int slot = 1; slot < width && slot < size(); ++slot) {
          partial[0] = combine(partial[0], partial[slot]);
        }
      }
      return readAndRelease(partial);
    }

    /// The combination of `term(i)` for each `i` below `count`.
    template <class Index, class T, class Term, class Combine>
    __device__ T reduce(Index count, T identity, Term term, Combine combine) const {
      forEach(count, [&](Index i) { identity = combine(identity, term(i)); });
      return reduce(identity, combine);
    }

    template <class Index, class Term>
    __device__ auto sum(Index count, Term term) const {
      using T = std::remove_cvref_t<decltype(term(count) + term(count))>;
      return reduce(count, T{}, term, [](T const& a, T const& b) { return a + b; });
    }

  private:
    __device__ static int checked(int level) {
      assert((level == 0 || level == 1) && "scratch memory has the levels 0 and 1");
      return level;
    }

    __device__ static Scratch threadPart(internal::ScratchLayout const& layout, char* start) {
      return {start + layout.firstThreadOffset + threadIdx.x * layout.threadStride, layout.request.perThread};
    }

    /// Raw bytes, since a __shared__ variable may have no constructor.
    template <class T, int count>
    __device__ static T* slots() {
      static_assert(std::is_trivially_copyable_v<T>, "threads exchange values as bytes");
      struct alignas(T) Storage {
        unsigned char bytes[count * sizeof(T)];
      };
      __shared__ Storage storage;
      return reinterpret_cast<T*>(storage.bytes);
    }

    template <class T>
    __device__ T readAndRelease(T const* slot) const {
      barrier();
      T const result = *slot;
      barrier();  // or the next call could overwrite it first
      return result;
    }

    std::size_t leagueRank_;
    std::size_t leagueSize_;
    Scratch ofTeam_[2];
    Scratch ofThread_[2];
  };

  namespace internal {
    template <class Body>
    __global__ void runLeague(League league, Body const body) {
      extern __shared__ __attribute__((aligned(16))) char septumTeamScratch[];
      char* const level1 = league.level1Memory + blockIdx.x * league.level1BytesPerTeam;
      for (std::size_t rank = blockIdx.x; rank < league.size;) {
        Team team(league, rank, septumTeamScratch, level1);
        body(team);
        // Either way a barrier: the next rank reuses the scratch memory.
        if (league.ranksTaken != nullptr) {
          rank = gridDim.x + team.broadcast(team.rank() == 0 ? atomicAdd(league.ranksTaken, 1ULL) : 0);
        } else if ((rank += gridDim.x) < league.size) {
          team.barrier();
        }
      }
    }
  }  // namespace internal

  /// Queues `body(Team&)`, a __device__ functor or lambda, for every thread of every team of the league.
  /// Throws std::length_error if the device cannot give one team what the policy asks for.
  template <class Body>
  TeamPlan forEachTeam(TeamPolicy const& policy, Body const& body) {
    return internal::launchLeague(policy, reinterpret_cast<void const*>(&internal::runLeague<Body>), &body);
  }
}  // namespace septum
