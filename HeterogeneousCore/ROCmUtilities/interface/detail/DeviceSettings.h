#pragma once

#include <cstddef>

namespace septum::internal {

  /// What ROCmService's parameters say to device modules.
  struct DeviceSettings {
    /// The most that the allocator may hold, of each device's memory and of pinned memory; 0 for no limit.
    std::size_t deviceBytes = 0, pinnedBytes = 0;
    bool isSynchronous = false;
    bool logsStatistics = false;
  };

  /// The service sets them before any module is made. A job without it has the defaults.
  DeviceSettings& deviceSettings();

}  // namespace septum::internal
