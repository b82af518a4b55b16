#pragma once

// The exit status of rocmIsEnabled. python/PlatformStatus.py has the same values.
enum PlatformStatus : int { Success = 0, PlatformNotAvailable = 1, RuntimeNotAvailable = 2, DevicesNotAvailable = 3 };
