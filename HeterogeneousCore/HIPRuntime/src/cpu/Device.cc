#include "HeterogeneousCore/HIPRuntime/src/cpu/Device.h"

#include <cpuid.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <optional>
#include <string_view>

#include "FWCore/Utilities/interface/Allowance.h"

namespace septum::internal {
  namespace {
    constinit thread_local int currentDevice = 0;

    /// An environment variable's number; none, with a message, if it is not one that `allowed` accepts.
    std::optional<int> option(char const* variable, int fallback, bool (*allowed)(int), char const* expected) {
      char const* const setting = std::getenv(variable);
      std::string_view const text = setting != nullptr ? setting : "";
      if (text.empty()) {
        return fallback;
      }
      int value = 0;
      if (std::from_chars(text.data(), text.data() + text.size(), value).ptr == text.data() + text.size() &&
          allowed(value)) {
        return value;
      }
      std::fprintf(stderr, "%s is '%s', but must be %s\n", variable, setting, expected);
      return std::nullopt;
    }

    std::optional<int> checkingOption() {
      static auto const value = option("SEPTUM_CPU_CHECK", 0, [](int n) { return n == 0 || n == 1; }, "0 or 1");
      return value;
    }

    void nameProcessor(hipDeviceProp_t& device) {
      std::array<unsigned, 13> brand{};
      for (size_t part = 0; part < 3; ++part) {
        unsigned* const words = &brand[4 * part];
        __get_cpuid(0x80000002 + part, &words[0], &words[1], &words[2], &words[3]);
      }
      std::string_view name = reinterpret_cast<char const*>(brand.data());
      name.remove_prefix(std::min(name.find_first_not_of(' '), name.size()));
      name = name.empty() ? "CPU" : name.substr(0, name.find_last_not_of(' ') + 1);
      name.copy(device.name, sizeof(device.name) - 1);
      std::string_view("x86-64").copy(device.gcnArchName, sizeof(device.gcnArchName) - 1);
    }

    hipDeviceProp_t describeHost() {
      hipDeviceProp_t device{};
      nameProcessor(device);
      device.warpSize = warpSize;
      device.multiProcessorCount = static_cast<int>(Allowance().cores());
      device.totalGlobalMem = Allowance().memoryBytes();
      device.l2CacheSize = static_cast<int>(std::max(0L, sysconf(_SC_LEVEL2_CACHE_SIZE)));
      std::ranges::fill(device.maxThreadsDim, maxThreadsInBlock);
      std::ranges::fill(device.maxGridSize, 65535);
      device.maxGridSize[0] = INT_MAX;
      device.maxThreadsPerBlock = maxThreadsInBlock;
      device.sharedMemPerBlock = device.sharedMemPerBlockOptin = maxSharedBytes;
      // These bound a cooperative grid, each of whose blocks takes a thread of the operating system.
      device.maxBlocksPerMultiProcessor = 16;
      device.maxThreadsPerMultiProcessor = 2 * maxThreadsInBlock;
      device.sharedMemPerMultiprocessor = device.maxSharedMemoryPerMultiProcessor = 4 * maxSharedBytes;
      // Nominal values, for programs that divide by them.
      device.major = 1;
      device.clockRate = device.clockInstructionRate = device.memoryClockRate = 2'000'000;
      device.memoryBusWidth = 64;
      device.regsPerBlock = device.regsPerMultiprocessor = 65536;
      device.totalConstMem = device.memPitch = INT_MAX;
      device.textureAlignment = device.texturePitchAlignment = 256;
      for (int* const feature :
           {&device.asyncEngineCount, &device.canMapHostMemory, &device.concurrentKernels,
            &device.concurrentManagedAccess, &device.cooperativeLaunch, &device.deviceOverlap,
            &device.directManagedMemAccessFromHost, &device.hostNativeAtomicSupported, &device.integrated,
            &device.managedMemory, &device.memoryPoolsSupported, &device.pageableMemoryAccess,
            &device.pageableMemoryAccessUsesHostPageTables, &device.unifiedAddressing}) {
        *feature = 1;
      }
      return device;
    }

    driver::Inventory takeInventory() {
      int const count =
          option("SEPTUM_CPU_DEVICES", 1, [](int n) { return n >= 1 && n <= maxDevices; }, "from 1 to 16").value_or(0);
      driver::Inventory inventory;
      if (warpSize == 0 || count == 0 || !checkingOption()) {
        inventory.error = hipErrorNoDevice;
        return inventory;
      }
      for (int index = 0; index < count; ++index) {
        inventory.devices.emplace_back(describeHost()).pciDeviceID = index;
      }
      return inventory;
    }
  }  // namespace

  int const warpSize =
      option("SEPTUM_CPU_WARP_SIZE", 32, [](int n) { return n == 32 || n == 64; }, "32 or 64").value_or(0);

  bool isChecking() { return checkingOption() == 1; }

  Device& Device::at(int index) {
    // Never destroyed: static destructors may still call HIP.
    static auto* const devices = new Device[std::max<size_t>(driver::inventory().devices.size(), 1)];
    return devices[index];
  }

  Device& Device::current() { return at(currentDevice); }
  int Device::index() const { return static_cast<int>(this - &at(0)); }

  Stream& Device::createStream(unsigned streamFlags) {
    std::lock_guard const lock(mutex_);
    Stream* stream = nullptr;
    if (destroyedStreams_.empty()) {
      stream = new Stream(*this);
      stream->older = newestStream_;
      newestStream_ = stream;
    } else {
      stream = destroyedStreams_.front();
      destroyedStreams_.pop_front();
    }
    stream->blocking = streamFlags != hipStreamNonBlocking;
    stream->alive = true;
    return *stream;
  }

  void Device::destroyStream(Stream& stream) {
    if (!stream.permanent && stream.alive.exchange(false)) {
      stream.queue.end().wait();
      std::lock_guard const lock(mutex_);
      destroyedStreams_.push_back(&stream);
    }
  }

  void Device::finishLatestFirst(bool onlyBlocking) {
    std::map<std::uint64_t, Milestone, std::greater<>> ends;
    forEachStream([&](Stream& stream) {
      if (stream.blocking || !onlyBlocking) {
        ends.emplace(stream.queue.lastTicket(), stream.queue.end());
      }
    });
    ends.emplace(nullStream_.queue.lastTicket(), nullStream_.queue.end());
    for (auto const& [ticket, end] : ends) {
      end.wait();
    }
  }

  void Device::synchronize() {
    if (isChecking()) {
      finishLatestFirst(/*onlyBlocking=*/false);
    }
    nullStream_.queue.end().wait();
    forEachStream([](Stream& stream) { stream.queue.end().wait(); });
  }
}  // namespace septum::internal

namespace septum::internal::driver {
  Inventory const& inventory() {
    static auto const* const inventory = new Inventory(takeInventory());
    return *inventory;
  }

  hipError_t takeLaunchError() { return hipSuccess; }

  hipError_t getDevice(int& device) {
    device = currentDevice;
    return inventory().error;
  }

  hipError_t setDevice(int device) {
    currentDevice = device;
    return hipSuccess;
  }

  hipError_t synchronizeDevice() {
    Device::current().synchronize();
    SEPTUM_HIP_TRY(faultStatus());
    return inventory().error;
  }

  hipError_t resetDevice() {
    Device& device = Device::current();
    device.synchronize();
    device.forEachStream([&](Stream& stream) { device.destroyStream(stream); });
    device.flags = device.enabledPeers = 0;
    releaseMemoryOf(currentDevice);
    return inventory().error;
  }

  hipError_t getDeviceFlags(unsigned& flags) {
    flags = Device::current().flags;
    return hipSuccess;
  }

  hipError_t setDeviceFlags(unsigned flags) {
    Device::current().flags = flags;
    return hipSuccess;
  }

  hipError_t getLimit(hipLimit_t limit, size_t& value) {
    value = Device::current().limits[limit];
    return hipSuccess;
  }

  hipError_t setLimit(hipLimit_t limit, size_t value) {
    SEPTUM_HIP_ARGUMENTS(limit != hipLimitStackSize || value <= fiberStackBytes);
    Device::current().limits[limit] = value;
    return hipSuccess;
  }

  hipError_t canAccessPeer(int device, int peer, int& canAccess) {
    canAccess = device != peer ? 1 : 0;
    return hipSuccess;
  }

  hipError_t setPeerAccess(int peer, bool enabled) {
    SEPTUM_HIP_REQUIRE(peer != currentDevice, hipErrorInvalidDevice);
    auto& peers = Device::current().enabledPeers;
    unsigned const bit = 1U << peer;
    if (enabled) {
      return (peers.fetch_or(bit) & bit) != 0 ? hipErrorPeerAccessAlreadyEnabled : hipSuccess;
    }
    return (peers.fetch_and(~bit) & bit) != 0 ? hipSuccess : hipErrorPeerAccessNotEnabled;
  }
}  // namespace septum::internal::driver
