#include "HeterogeneousCore/Teams/interface/detail/League.h"

#include <algorithm>
#include <stdexcept>
#include <string>

#include "HeterogeneousCore/ROCmUtilities/interface/hipCheck.h"

namespace septum::internal {
  namespace {
    using std::to_string;

    constexpr size_t regionAlignment = 16;
    // A cache line on any device, so that no two teams write to the same one.
    constexpr size_t teamAlignment = 256;
    // Far beyond any device, and small enough that no sum below overflows.
    constexpr size_t absurdBytes = size_t{1} << 52;
#ifdef SEPTUM_BACKEND_CPU
    // More threads in a team would only take turns on one core.
    constexpr int preferredTeamSize = 1;
#else
    constexpr int preferredTeamSize = 256;
#endif

    size_t roundUp(size_t bytes, size_t alignment) {
      return (std::min(bytes, absurdBytes) + alignment - 1) / alignment * alignment;
    }

    ScratchLayout layOut(ScratchRequest request) {
      return {request, roundUp(request.perTeam, regionAlignment), roundUp(request.perThread, regionAlignment)};
    }

    size_t bytesPerTeam(ScratchLayout const& layout, int teamSize) {
      return layout.firstThreadOffset + layout.threadStride * teamSize;
    }

    void requireRoom(int level, ScratchLayout const& layout, int teamSize, size_t available) {
      if (bytesPerTeam(layout, teamSize) > available) {
        throw std::length_error("too much scratch memory at level " + to_string(level) + ": " +
                                to_string(layout.request.perTeam) + " bytes for the team and " +
                                to_string(layout.request.perThread) + " for each of its " + to_string(teamSize) +
                                " threads, where this device has " + to_string(available) +
                                (level == 0 ? "; use level 1 for the rest" : ""));
      }
    }

    TeamPlan planLeague(TeamPolicy const& policy, League const& league, void const* kernel) {
      int device = 0;
      int processors = 0;
      int sharedMemory = 0;
      size_t deviceMemory = 0;
      hipFuncAttributes attributes{};
      hipCheck(hipGetDevice(&device));
      hipCheck(hipDeviceGetAttribute(&processors, hipDeviceAttributeMultiprocessorCount, device));
      hipCheck(hipDeviceGetAttribute(&sharedMemory, hipDeviceAttributeMaxSharedMemoryPerBlock, device));
      hipCheck(hipDeviceTotalMem(&deviceMemory, device));
      hipCheck(hipFuncGetAttributes(&attributes, kernel));
      size_t const freeShared =
          sharedMemory - std::min<size_t>(sharedMemory, roundUp(attributes.sharedSizeBytes, regionAlignment));

      int teamSize = policy.teamSize;
      if (teamSize < 0 || teamSize > attributes.maxThreadsPerBlock) {
        throw std::length_error("a team of " + to_string(teamSize) +
                                " threads was requested, where this device runs this code with 1 to " +
                                to_string(attributes.maxThreadsPerBlock));
      }
      if (teamSize == TeamPolicy::automatic) {
        teamSize = std::min(preferredTeamSize, attributes.maxThreadsPerBlock);
        while (teamSize > 1 && (bytesPerTeam(league.level0, teamSize) > freeShared ||
                                bytesPerTeam(league.level1, teamSize) > deviceMemory / 8)) {
          teamSize /= 2;
        }
      }
      requireRoom(0, league.level0, teamSize, freeShared);
      requireRoom(1, league.level1, teamSize, deviceMemory);

      TeamPlan plan{teamSize, 0, bytesPerTeam(league.level0, teamSize),
                    roundUp(bytesPerTeam(league.level1, teamSize), teamAlignment)};
      int perProcessor = 0;
      hipCheck(hipOccupancyMaxActiveBlocksPerMultiprocessor(&perProcessor, kernel, teamSize, plan.level0BytesPerTeam));
      // Fewer teams, rather than crowd out the rest of the job.
      size_t const affordable = deviceMemory / 8 / std::max<size_t>(plan.level1BytesPerTeam, 1);
      size_t const resident = std::max<size_t>(std::min(static_cast<size_t>(perProcessor) * processors, affordable), 1);
      plan.residentTeams = static_cast<int>(std::min(resident, policy.leagueSize));
      return plan;
    }

    /// Released in stream order, so after the work that was queued while it lived.
    class StreamMemory {
    public:
      StreamMemory(size_t bytes, hipStream_t stream) : stream_(stream) {
        if (bytes > 0) {
          hipCheck(hipMallocAsync(&memory_, bytes, stream), to_string(bytes) + " bytes of scratch memory at level 1");
        }
      }
      StreamMemory(StreamMemory const&) = delete;
      StreamMemory& operator=(StreamMemory const&) = delete;
      ~StreamMemory() {
        if (memory_ != nullptr) {
          static_cast<void>(hipFreeAsync(memory_, stream_));
        }
      }

      char* data() const { return static_cast<char*>(memory_); }

    private:
      void* memory_ = nullptr;
      hipStream_t stream_;
    };
  }  // namespace

  TeamPlan launchLeague(TeamPolicy const& policy, void const* kernel, void const* body) {
    League league{policy.leagueSize, layOut(policy.level0), layOut(policy.level1), nullptr, 0, nullptr};
    TeamPlan const plan = planLeague(policy, league, kernel);
    if (plan.residentTeams == 0) {
      return plan;
    }
    bool const dynamic = policy.schedule == TeamSchedule::Dynamic;
    size_t const scratchBytes = plan.level1BytesPerTeam * plan.residentTeams;
    StreamMemory const memory(scratchBytes + (dynamic ? sizeof(*league.ranksTaken) : 0), policy.stream);
    league.level1Memory = memory.data();
    league.level1BytesPerTeam = plan.level1BytesPerTeam;
    if (dynamic) {
      league.ranksTaken = reinterpret_cast<unsigned long long*>(memory.data() + scratchBytes);
      hipCheck(hipMemsetAsync(league.ranksTaken, 0, sizeof(*league.ranksTaken), policy.stream));
    }
    // hipLaunchKernel takes writable pointers, and only reads through them.
    void* arguments[] = {&league, const_cast<void*>(body)};
    hipCheck(hipLaunchKernel(kernel, dim3(plan.residentTeams), dim3(plan.teamSize), arguments, plan.level0BytesPerTeam,
                             policy.stream));
    return plan;
  }
}  // namespace septum::internal
