#pragma once

#include <type_traits>

#include "HeterogeneousCore/AlpakaInterface/interface/config.h"

/// At global scope. The first name is looked up in the back end's namespace.
#ifdef ALPAKA_ACC_CPU_B_SEQ_T_SEQ_ENABLED
#define ASSERT_DEVICE_MATCHES_HOST_COLLECTION(DeviceType, HostType)           \
  static_assert(::std::is_same_v<::alpaka_serial_sync::DeviceType, HostType>, \
                "On the serial back end, " #DeviceType " must be the type " #HostType);
#else
#define ASSERT_DEVICE_MATCHES_HOST_COLLECTION(DeviceType, HostType)
#endif
