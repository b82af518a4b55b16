// Runs the threads of one block on one thread of the operating system.
//
// Threads run one after another, as plain calls, until one meets a barrier. From then on the rest are fibers, and take
// turns warp by warp: a warp runs until all its lanes are at a block barrier or have ended, so one round over the warps
// is one barrier. Lanes that wait for each other (in a shuffle, say) are released before the warp's turn ends.

#include "HeterogeneousCore/HIPRuntime/interface/detail/cpu/BlockScheduler.h"

#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <boost/context/detail/fcontext.hpp>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <tuple>

#include "FWCore/Utilities/interface/detail/IndexCheck.h"
#include "HeterogeneousCore/HIPRuntime/src/cpu/RunningGrid.h"

#define SEPTUM_DEFINE_THREAD_LOCAL [[gnu::tls_model("initial-exec")]] constinit thread_local

namespace septum::internal {
  namespace context = boost::context::detail;

  Fiber noFiber{};
  SEPTUM_DEFINE_THREAD_LOCAL ThreadIndex threadIdx{};
  SEPTUM_DEFINE_THREAD_LOCAL uint3 blockIdx{};
  SEPTUM_DEFINE_THREAD_LOCAL dim3 blockDim;
  SEPTUM_DEFINE_THREAD_LOCAL dim3 gridDim;
  SEPTUM_DEFINE_THREAD_LOCAL Fiber* currentFiber = &noFiber;
  SEPTUM_DEFINE_THREAD_LOCAL PendingLaunch* pendingLaunch = nullptr;
  SEPTUM_DEFINE_THREAD_LOCAL bool runsKernel = false;
  SEPTUM_DEFINE_THREAD_LOCAL unsigned blocksToSweep = 0;

  static_assert(sizeof(Handover) == sizeof(context::transfer_t));
  Handover (*const jumpToContext)(void*, void**) =
      reinterpret_cast<Handover (*)(void*, void**)>(reinterpret_cast<void (*)()>(&context::jump_fcontext));

  namespace {
    constexpr size_t pageBytes = 4096;
    constexpr unsigned maxWarps = maxThreadsInBlock / 32;
    constexpr unsigned pollsOfASpin = 16;
    /// Lanes that take this many steps while others wait are taken to be waiting for those.
    constexpr unsigned stepsOfASpin = 1 << 18;

    [[noreturn]] void fail(char const* reason) {
      std::fprintf(stderr, "HIP on the CPU: %s\n", reason);
      std::abort();
    }

    class Stack {
    public:
      Stack() = default;
      Stack(Stack const&) = delete;
      Stack& operator=(Stack const&) = delete;
      ~Stack() {
        if (memory_ != nullptr) {
          munmap(memory_, bytes);
          guardsLeft_ += guarded_ ? 1 : 0;
        }
      }

      context::fcontext_t start(void (*function)(context::transfer_t), unsigned rank) {
        memory_ = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK,
                       -1, 0);
        if (memory_ == MAP_FAILED) {
          fail("no memory for the stacks of a block's threads");
        }
        guarded_ = guardsLeft_ > 0 && mprotect(memory_, pageBytes, PROT_NONE) == 0;
        guardsLeft_ -= guarded_ ? 1 : 0;
        // Staggered, or the tops of all stacks would compete for the same cache sets.
        size_t const size = bytes - size_t{rank} * 192 % (pageBytes - 1024);
        return context::make_fcontext(static_cast<char*>(memory_) + size, size - pageBytes, function);
      }

    private:
      static constexpr size_t bytes = fiberStackBytes + 2 * pageBytes;
      // Each guard page takes two of the 65,530 mappings that Linux allows a process.
      static inline std::atomic<int> guardsLeft_ = 16384;

      void* memory_ = nullptr;
      bool guarded_ = false;
    };

    template <class Visit>
    void forEachLane(LaneMask lanes, Visit visit) {
      for (; lanes != 0; lanes &= lanes - 1) {
        visit(std::countr_zero(lanes));
      }
    }

    LaneMask lanesBelow(unsigned lane) { return lane >= 64 ? ~LaneMask{0} : (LaneMask{1} << lane) - 1; }

    /// A function that is compiled into several libraries has a copy of its name in each.
    bool isSameName(char const* a, char const* b) { return a == b || std::strcmp(a, b) == 0; }

    bool isSameSite(Site const& a, Site const& b) {
      return a.line == b.line && a.order == b.order && isSameName(a.function, b.function);
    }

    class Scheduler;
    SEPTUM_DEFINE_THREAD_LOCAL Scheduler* threadScheduler = nullptr;
    SEPTUM_DEFINE_THREAD_LOCAL RunningGrid const* currentGrid = nullptr;

    class Scheduler {
    public:
      static Scheduler& ofThisThread() {
        if (threadScheduler == nullptr) [[unlikely]] {
          // Unlike a thread_local object, this outlives the main thread's static destructors, which may run kernels.
          static pthread_key_t const key = [] {
            pthread_key_t created{};
            pthread_key_create(&created, [](void*) { delete std::exchange(threadScheduler, nullptr); });
            return created;
          }();
          threadScheduler = new Scheduler;
          pthread_setspecific(key, threadScheduler);
        }
        return *threadScheduler;
      }

      void* sharedMemory() { return shared_.data(); }

      Fiber* next() {
        startFibers();
        return currentFiber->next != nullptr ? currentFiber->next : startChain();
      }

      Offers const& join(Meeting const& meeting, unsigned long long value) {
        startFibers();
        auto const lane = currentFiber - warpFibers_;
        waiting_ |= LaneMask{1} << lane;
        meetings_[lane] = meeting;
        offered_[lane] = value;
        return offers_;
      }

      void step(Site site) {
        hasStepped_ = true;
        meet({.mask = 0, .site = site, .kind = Meeting::Kind::step}, 0);
      }

      void noteSpin() {
        polls_ = std::exchange(poller_, currentFiber) == currentFiber ? polls_ + 1 : 0;
        if (hasStepped_ && polls_ >= pollsOfASpin) {
          polls_ = 0;
          meet({.mask = 0, .kind = Meeting::Kind::spin}, 0);
        }
      }

      /// For the thread that met the first barrier, on the caller's own stack: returns when all have ended.
      void finishBlock() {
        Fiber* const self = currentFiber;
        if (Fiber* const following = retire()) {
          switchToFiber(following, &ownContext_);
        }
        self->context = displacedContext_;
        currentFiber = &noFiber;
        hasStepped_ = false;
      }

      int count(bool predicate) {
        tally_ = (std::exchange(tallyWasRead_, false) ? 0 : tally_) + (predicate ? 1 : 0);
        yieldThread();
        int const result = tally_;
        tallyWasRead_ = true;
        yieldThread();
        return result;
      }

      void synchronizeGrid() {
        gridBarrierDue_ = true;
        yieldThread();
        if (std::exchange(gridBarrierDue_, false)) {
          currentGrid->barrier->arriveAndWait();
        }
        yieldThread();
      }

    private:
      /// A fiber serves the thread of its rank in every block.
      [[noreturn]] static void serve(context::transfer_t from) {
        *static_cast<void**>(from.data) = from.fctx;
        Scheduler& scheduler = *threadScheduler;
        for (;;) {
          currentGrid->call->runThread();
          void** const saveTo = &currentFiber->context;
          if (Fiber* const following = scheduler.retire()) {
            switchToFiber(following, saveTo);
          } else {
            Handover const left = jumpToContext(scheduler.ownContext_, saveTo);
            *left.place = left.context;
          }
        }
      }

      void startFibers() {
        if (onFibers()) [[likely]] {
          return;
        }
        if (currentGrid == nullptr) {
          fail("a barrier or warp function was called outside a kernel");
        }
        unsigned const threads = blockDim.x * blockDim.y * blockDim.z;
        prepareFibers(threads);
        // The threads before this one have ended.
        unsigned const rank = rankInBlock();
        auto const lanes = static_cast<unsigned>(warpSize);
        warps_ = (threads + lanes - 1) / lanes;
        for (unsigned warp = 0, base = 0; warp < warps_; ++warp, base += lanes) {
          live_[warp] = lanesBelow(std::min(threads - base, lanes)) & ~lanesBelow(std::max(rank, base) - base);
        }
        alive_ = threads - rank;
        warp_ = rank / lanes;
        currentFiber = chain(live_[warp_]);
        displacedContext_ = currentFiber->context;
      }

      void prepareFibers(unsigned threads) {
        for (; started_ < threads; ++started_) {
          fibers_[started_].context = stacks_[started_].start(&serve, started_);
        }
        if (indexedFor_ != uint3(blockDim)) {
          indexedFor_ = blockDim;
          for (unsigned rank = 0; rank < threads; ++rank) {
            fibers_[rank].index = {{rank % blockDim.x, rank / blockDim.x % blockDim.y, rank / blockDim.x / blockDim.y},
                                   0};
          }
        }
      }

      /// Ends the current thread, and returns the next to run, if any is left.
      Fiber* retire() {
        live_[warp_] &= ~(LaneMask{1} << (currentFiber - warpFibers_));
        if (--alive_ == 0) {
          return nullptr;
        }
        return currentFiber->next != nullptr ? currentFiber->next : startChain();
      }

      Fiber* startChain() {
        if (waiting_ != 0) {
          return chain(releaseMeeting());
        }
        do {
          warp_ = warp_ + 1 == warps_ ? 0 : warp_ + 1;
        } while (live_[warp_] == 0);
        return chain(live_[warp_]);
      }

      /// Links these lanes of the current warp, so that each hands over to the next without the scheduler.
      Fiber* chain(LaneMask lanes) {
        warpFibers_ = &fibers_[size_t{warp_} * warpSize];
        if (std::exchange(chained_[warp_], lanes) != lanes) {
          Fiber* first = nullptr;
          Fiber** link = &first;
          forEachLane(lanes, [&](int lane) {
            *link = &warpFibers_[lane];
            link = &warpFibers_[lane].next;
          });
          *link = nullptr;
        }
        return &warpFibers_[std::countr_zero(lanes)];
      }

      LaneMask lanesWaitingWith(Meeting const& meeting) const {
        LaneMask lanes = 0;
        forEachLane(waiting_, [&](int lane) {
          Meeting const& other = meetings_[lane];
          bool const same = other.mask == meeting.mask && other.kind == meeting.kind &&
                            (meeting.mask != 0 || isSameSite(other.site, meeting.site));
          lanes |= LaneMask{same} << lane;
        });
        return lanes;
      }

      Meeting const& meetingOf(LaneMask lanes) const { return meetings_[std::countr_zero(lanes)]; }

      /// Whether these lanes are at a shuffle whose segments have lanes that wait elsewhere.
      bool expectsOthers(LaneMask lanes) const {
        LaneMask segments = 0;
        forEachLane(lanes, [&](int lane) {
          int const width = meetings_[lane].width;
          segments |= lanesBelow(width) << (lane & -width);
        });
        return (segments & waiting_ & ~lanes) != 0;
      }

      /// Whether the lanes `a` are likelier to catch up with `b` than the reverse. Lines tell that only within one
      /// function: a helper stands above its callers, wherever they call it.
      bool isBehind(LaneMask a, LaneMask b) const {
        Meeting const &first = meetingOf(a), &second = meetingOf(b);
        if (first.kind != Meeting::Kind::exchange || second.kind != Meeting::Kind::exchange) {
          return std::tie(first.kind, first.site.order, first.site.line) <
                 std::tie(second.kind, second.site.order, second.site.line);
        }
        if (first.mask == 0 && second.mask == 0 && isSameName(first.site.function, second.site.function)) {
          return first.site.line < second.site.line;
        }
        auto const progress = [this](LaneMask lanes) {
          Meeting const& meeting = meetingOf(lanes);
          return std::tuple(meeting.mask != 0, !isSameName(meeting.site.function, divergedIn_), expectsOthers(lanes),
                            meeting.site.line);
        };
        return progress(a) < progress(b);
      }

      /// Where lanes have diverged, a meeting that has all the lanes of its mask goes first.
      LaneMask chooseMeeting(LaneMask candidates) const {
        LaneMask chosen = 0;
        for (LaneMask rest = candidates; rest != 0;) {
          Meeting const& meeting = meetingOf(rest);
          LaneMask const lanes = lanesWaitingWith(meeting);
          if (meeting.mask != 0 && (meeting.mask & live_[warp_] & ~lanes) == 0) {
            return lanes;
          }
          if (chosen == 0 || isBehind(lanes, chosen)) {
            chosen = lanes;
          }
          rest &= ~lanes;
        }
        return chosen;
      }

      /// AMD's GPUs trap unless a mask is exactly the lanes that call.
      void checkMask(LaneMask lanes) const {
        Meeting const& meeting = meetingOf(lanes);
        LaneMask const named = meeting.mask & lanesBelow(warpSize);
        if (meeting.mask != 0 && meeting.site.line != 0 && named != lanes) {
          std::fprintf(stderr, "%s:%d: the mask is %#llx, but the lanes that call are %#llx\n", meeting.site.function,
                       meeting.site.line, named, lanes);
          fail("the mask of a _sync function must name exactly the lanes that call it");
        }
      }

      LaneMask releaseMeeting() {
        LaneMask lanes = chooseMeeting(waiting_);
        bool const overtakes = lanes != waiting_ && meetingOf(lanes).kind != Meeting::Kind::exchange;
        overtakings_ = overtakes ? overtakings_ + 1 : 0;
        if (overtakings_ == stepsOfASpin) {
          overtakings_ = 0;
          lanes = chooseMeeting(waiting_ & ~lanes);
        }
        if (checksMasks_) {
          checkMask(lanes);
        }
        waiting_ &= ~lanes;
        divergedIn_ = waiting_ != 0 ? meetingOf(lanes).site.function : "";
        offers_.lanes = lanes;
        offers_.nonZero = 0;
        forEachLane(lanes, [&](int lane) {
          offers_.values[lane] = offered_[lane];
          offers_.nonZero |= LaneMask{offered_[lane] != 0} << lane;
        });
        return lanes;
      }

      alignas(1024) std::array<char, maxSharedBytes> shared_;
      std::array<Fiber, maxThreadsInBlock> fibers_{};
      std::array<Stack, maxThreadsInBlock> stacks_;
      unsigned started_ = 0;
      uint3 indexedFor_{};
      void* ownContext_ = nullptr;
      /// The idle fiber of the rank that runs on the caller's own stack.
      void* displacedContext_ = nullptr;

      unsigned alive_ = 0;
      unsigned warps_ = 0;
      std::array<LaneMask, maxWarps> live_{};
      std::array<LaneMask, maxWarps> chained_{};

      unsigned warp_ = 0;
      Fiber* warpFibers_ = nullptr;
      LaneMask waiting_ = 0;
      /// The function of the last meeting, if that left other lanes waiting.
      char const* divergedIn_ = "";
      std::array<Meeting, 64> meetings_{};
      std::array<unsigned long long, 64> offered_{};
      Offers offers_{};

      bool const checksMasks_ = isChecking();
      bool hasStepped_ = false;
      unsigned overtakings_ = 0;
      Fiber const* poller_ = nullptr;
      unsigned polls_ = 0;

      int tally_ = 0;
      bool tallyWasRead_ = false;
      bool gridBarrierDue_ = false;
    };

    /// Returns whether the kernel has done these blocks, from the current one on, in one call.
    bool sweep(RunningGrid const& grid, size_t blocks) {
      // A lone thread may change the loop's limit, and more dimensions repeat its indices.
      if (!grid.call->info().sweeps || (grid.blocks.x == 1 && grid.threads.x == 1) ||
          grid.blocks.y * grid.blocks.z != 1 || grid.threads.y * grid.threads.z != 1) {
        return false;
      }
      threadIdx = {};
      blocksToSweep = static_cast<unsigned>(blocks);
      grid.call->runThread();
      return std::exchange(blocksToSweep, 0) == 0;
    }
  }  // namespace

  void* dynamicSharedMemory() { return Scheduler::ofThisThread().sharedMemory(); }
  Fiber* scheduleNext() { return Scheduler::ofThisThread().next(); }
  Offers const& joinMeeting(Meeting const& meeting, unsigned long long value) {
    return Scheduler::ofThisThread().join(meeting, value);
  }
  void awaitStep(Site site) {
    if (blockDim.x * blockDim.y * blockDim.z > 1) {
      Scheduler::ofThisThread().step(site);
    }
  }
  void noteSpin() { Scheduler::ofThisThread().noteSpin(); }
  int countInBlock(bool predicate) { return Scheduler::ofThisThread().count(predicate); }
  bool isCooperative() { return currentGrid != nullptr && currentGrid->barrier != nullptr; }

  void refuseWidth(char const* what, int lanes, Site site) {
    if (site.line != 0) {
      std::fprintf(stderr, "%s:%d: ", site.function, site.line);
    }
    std::fprintf(stderr, "%s needs a width of %d lanes, and warpSize is %d\n", what, lanes, warpSize);
    fail("a width is a power of two up to warpSize. Use warpSize in place of 64, or set SEPTUM_CPU_WARP_SIZE=64");
  }

  void synchronizeGrid() {
    if (!isCooperative()) {
      fail("grid.sync() was called in a kernel that was not launched cooperatively");
    }
    Scheduler::ofThisThread().synchronizeGrid();
  }

  void runBlocks(RunningGrid const& grid, size_t first, size_t last) {
    // This thread may be waiting for the grid while it works out the arguments of another launch.
    PendingLaunch* const interrupted = std::exchange(pendingLaunch, nullptr);
    currentGrid = &grid;
    runsKernel = true;
    if (grid.owner != nullptr) {
      currentKernelOwner = grid.owner;
    }
    gridDim = grid.blocks;
    blockDim = grid.threads;
    blockIdx = {static_cast<unsigned>(first % gridDim.x), static_cast<unsigned>(first / gridDim.x % gridDim.y),
                static_cast<unsigned>(first / gridDim.x / gridDim.y)};
    for (size_t block = sweep(grid, last - first) ? last : first; block < last; ++block) {
      if (grid.poisonedSharedBytes != 0) {
        std::memset(dynamicSharedMemory(), poisonByte, grid.poisonedSharedBytes);
      }
      grid.call->runBlock();
      if (onFibers()) {
        threadScheduler->finishBlock();
      }
      if (++blockIdx.x == gridDim.x) {
        blockIdx.x = 0;
        if (++blockIdx.y == gridDim.y) {
          blockIdx.y = 0;
          ++blockIdx.z;
        }
      }
    }
    currentGrid = nullptr;
    runsKernel = false;
    if (grid.owner != nullptr) {
      currentKernelOwner = nullptr;
    }
    pendingLaunch = interrupted;
  }
}  // namespace septum::internal
