#include "HeterogeneousCore/ROCmUtilities/interface/detail/DeviceSettings.h"

septum::internal::DeviceSettings& septum::internal::deviceSettings() {
  static DeviceSettings settings;
  return settings;
}
