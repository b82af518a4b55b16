"""The exit status of rocmIsEnabled. interface/PlatformStatus.h has the same values."""

import enum


class PlatformStatus(enum.IntEnum):
    Success = 0
    PlatformNotAvailable = 1
    RuntimeNotAvailable = 2
    DevicesNotAvailable = 3
