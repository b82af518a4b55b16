#define CATCH_CONFIG_MAIN
#include "HeterogeneousCore/HIPRuntime/test/Support.h"
#include "HeterogeneousCore/Teams/interface/Teams.h"

using namespace hiptest;
using septum::forEachTeam;
using septum::scratchSize;
using septum::Team;
using septum::TeamPolicy;
using septum::TeamSchedule;

namespace teamtest {
  /// Marks each word of scratch with its owner, and later counts the words that still have that mark.
  struct MarkScratch {
    int teamWords[2];
    int threadWords[2];
    int* intact;

    __device__ void operator()(Team& team) const {
      int const teamMark = -1 - static_cast<int>(team.leagueRank());
      int const threadMark = static_cast<int>(team.leagueRank()) * 1024 + team.rank();
      septum::ScratchView<int> const ofTeam[] = {team.teamScratch(0).take<int>(teamWords[0]),
                                                 team.teamScratch(1).take<int>(teamWords[1])};
      septum::ScratchView<int> const ofThread[] = {team.threadScratch(0).take<int>(threadWords[0]),
                                                   team.threadScratch(1).take<int>(threadWords[1])};
      for (int level = 0; level < 2; ++level) {
        team.forEach(teamWords[level], [&](int i) { ofTeam[level](i) = teamMark; });
        for (int i = 0; i < threadWords[level]; ++i) {
          ofThread[level](i) = threadMark;
        }
      }
      team.barrier();
      int count = 0;
      for (int level = 0; level < 2; ++level) {
        team.forEach(teamWords[level], [&](int i) { count += ofTeam[level](teamWords[level] - 1 - i) == teamMark; });
        for (int i = 0; i < threadWords[level]; ++i) {
          count += ofThread[level](i) == threadMark;
        }
      }
      atomicAdd(&intact[team.leagueRank()], count);
    }
  };

  septum::TeamPlan checkMarks(TeamPolicy policy, MarkScratch body) {
    Buffer<int> const intact(policy.leagueSize);
    body.intact = intact;
    policy.level0 = {scratchSize<int>(body.teamWords[0]), scratchSize<int>(body.threadWords[0])};
    policy.level1 = {scratchSize<int>(body.teamWords[1]), scratchSize<int>(body.threadWords[1])};
    auto const plan = forEachTeam(policy, body);
    int const words =
        body.teamWords[0] + body.teamWords[1] + plan.teamSize * (body.threadWords[0] + body.threadWords[1]);
    CHECK(intact.read() == Ints(policy.leagueSize, words));
    return plan;
  }

  struct alignas(64) Wide {
    char bytes[64];
  };

  struct TakeOddSizes {
    int* faults;

    __device__ void operator()(Team& team) const {
      for (int region = 0; region < 4; ++region) {
        auto& scratch = region < 2 ? team.teamScratch(region) : team.threadScratch(region - 2);
        auto const bytes = scratch.take<char>(3);
        auto const reals = scratch.take<double>(2, 3, 4);
        auto const shorts = scratch.take<short>(1);
        auto const wide = scratch.take<Wide>(1);
        bool const aligned = address(reals.data()) % 8 == 0 && address(wide.data()) % 64 == 0;
        bool const apart =
            address(reals.data()) > address(&bytes(2)) && address(shorts.data()) >= address(reals.data() + 24);
        bool const shaped =
            &reals(1, 2, 3) - reals.data() == 23 && &reals(0, 1, 0) - reals.data() == 4 && reals.extent(1) == 3;
        atomicAdd(faults, aligned && apart && shaped ? 0 : 1);
      }
    }

    __device__ static std::uintptr_t address(void const* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }
  };

  Ints reductions(int teamSize) {
    Buffer<int> const buffer(3);
    int* const agreeing = buffer;
    forEachTeam({.leagueSize = 3, .teamSize = teamSize}, [agreeing] __device__(Team & team) {
      int const count = 500 * static_cast<int>(team.leagueRank());
      auto const larger = [](int a, int b) { return max(a, b); };
      bool right = team.sum(count, [](int i) { return i * 0.5; }) == count * (count - 1) / 4.0;
      right &= team.reduce(count, -7, [](int i) { return i % 333; }, larger) == (count > 0 ? 332 : -7);
      right &= team.reduce(team.rank(), larger) == team.size() - 1;
      right &= team.broadcast(team.rank() + 5, team.size() / 2) == team.size() / 2 + 5;
      atomicAdd(&agreeing[team.leagueRank()], right && team.leagueSize() == 3 ? 1 : 0);
    });
    return buffer.read();
  }

  std::string refusal(TeamPolicy const& policy) {
    try {
      forEachTeam(policy, TakeOddSizes{nullptr});
    } catch (std::length_error const& error) {
      return error.what();
    }
    return "accepted";
  }
}  // namespace teamtest

using namespace teamtest;

TEST_CASE("each team runs once, and no two live teams or threads overlap") {
  for (auto const schedule : {TeamSchedule::Static, TeamSchedule::Dynamic}) {
    for (int const teamSize : {TeamPolicy::automatic, 1, 7, 96}) {
      checkMarks({.leagueSize = 150, .teamSize = teamSize, .schedule = schedule}, {{33, 101}, {3, 5}, nullptr});
    }
  }
}

TEST_CASE("an empty league runs nothing") { CHECK(forEachTeam({}, TakeOddSizes{nullptr}).residentTeams == 0); }

TEST_CASE("views are aligned after odd-sized requests") {
  Buffer<int> const faults(1);
  size_t const bytes =
      scratchSize<char>(3) + scratchSize<double>(2, 3, 4) + scratchSize<short>(1) + scratchSize<Wide>(1);
  forEachTeam({.leagueSize = 5, .teamSize = 9, .level0 = {bytes, bytes}, .level1 = {bytes, bytes}},
              TakeOddSizes{faults});
  CHECK(faults.read()[0] == 0);
}

TEST_CASE("a team may have 350 KB over both levels") {
  checkMarks({.leagueSize = 10, .teamSize = 16}, {{7000, 81'000}, {20, 80}, nullptr});
}

TEST_CASE("memory follows the resident teams, not the league") {
  for (auto const schedule : {TeamSchedule::Static, TeamSchedule::Dynamic}) {
    auto const plan = checkMarks({.leagueSize = 7535, .schedule = schedule}, {{0, 4896 / 4}, {0, 0}, nullptr});
    CHECK(plan.residentTeams < 7535);
    CHECK(plan.residentTeams <= device().multiProcessorCount * device().maxThreadsPerMultiProcessor / plan.teamSize);
  }
}

TEST_CASE("an automatic team is small enough for its threads' scratch") {
  CHECK(checkMarks({.leagueSize = 2}, {{0, 0}, {2000, 0}, nullptr}).teamSize <= 8);
}

TEST_CASE("every thread gets the result of a reduction or broadcast") {
  for (int const teamSize : {1, 2, 31, 32, 33, 200}) {
    CHECK(reductions(teamSize) == Ints(3, teamSize));
  }
}

TEST_CASE("asking for too much is a clear error") {
  CHECK(refusal({.leagueSize = 1, .teamSize = 4, .level0 = {1 << 20, 8}})
            .starts_with(
                "too much scratch memory at level 0: 1048576 bytes for the team and 8 for each of its 4 threads"));
  CHECK(
      refusal({.leagueSize = 1, .level1 = {~size_t{0}, ~size_t{0}}}).starts_with("too much scratch memory at level 1"));
  CHECK(refusal({.leagueSize = 1, .level1 = {scratchSize<int>(1UL << 32, 1UL << 32)}}).starts_with("too much"));
  CHECK(refusal({.leagueSize = 1, .teamSize = 5000}).starts_with("a team of 5000 threads"));
}
